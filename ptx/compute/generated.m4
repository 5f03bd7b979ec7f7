m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_define(<<LAUNCH_MASK>>, <<
	ld.param.v2.b32 {%launch_keep<<>>m4_eval(2 * $1), %launch_keep<<>>m4_eval(2 * $1 + 1)}, [ARG_KEEP($1)];
	ld.param.v2.b32 {%launch_set<<>>m4_eval(2 * $1), %launch_set<<>>m4_eval(2 * $1 + 1)}, [ARG_SET($1)];>>)m4_dnl

// generated: a long random program, from src/workload/generated/code.c.
COMPUTE_KERNEL(generated, <<.reg .b32 %index, %launch_keep<6>, %launch_set<6>, %drawn<2>, %word<2>;>>, <<
	// The program goes here.>>, <<
	and.b32 %index, %thread, 127;REPEAT(3, <<LAUNCH_MASK>>)>>)
