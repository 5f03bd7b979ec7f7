m4_dnl Like the copy engine, these check nothing: the receiver does, which tells a bad link from a
m4_dnl bad read.

// transfer: copy the source to the target. One of them is host memory.
TILED_KERNEL(transfer, 128, 1, <<LOAD(got, %source)STORE(got, %target)>>)

// exchange: the same, and at the same time copy from address shape 0 to address shape 1.
TILED_KERNEL(exchange, 256, 8, <<
	.reg .b64 %other_source, %other_target;
	ld.param.u64 %other_source, [ARG_SHAPE(0)];
	ld.param.u64 %other_target, [ARG_SHAPE(1)];
	mad.lo.u64 %other_source, %index, 8, %other_source;
	mad.lo.u64 %other_target, %index, 8, %other_target;m4_dnl
LOAD(got, %source)LOAD(next, %other_source)STORE(next, %other_target)STORE(got, %target)>>)
