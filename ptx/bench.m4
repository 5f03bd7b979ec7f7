m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<sink.m4>>)m4_dnl
m4_divert(-1)
The kernels that only the benchmarks need.

CHECK_AND_CONTINUE(after each report): a check in the middle of a body, which it does not end.
m4_define(<<CHECK_AND_CONTINUE>>, <<
	{CHECK(<<>>, <<$1>>)
handled:
	}>>)
m4_divert(0)m4_dnl
m4_include(<<bench_triad.m4>>)
m4_include(<<bench_caches.m4>>)
m4_include(<<bench_access.m4>>)
m4_include(<<bench_link.m4>>)
