The one argument of every kernel: struct kernel_arguments of src/kernel/arguments.h, which says
what each field means.

m4_define(<<ARGUMENTS>>, <<.param .align 8 .b8 arguments[168]>>)
m4_define(<<ARG_SOURCE>>, arguments+0)
m4_define(<<ARG_TARGET>>, arguments+8)
m4_define(<<ARG_WORDS>>, arguments+16)
m4_define(<<ARG_OFFSET>>, arguments+24)
m4_define(<<ARG_TOKEN>>, arguments+32)
m4_define(<<ARG_FLIP>>, arguments+40)
m4_define(<<ARG_WANT>>, 48)
m4_define(<<ARG_NEXT>>, 88)
m4_define(<<ARG_FIRST_TILE>>, arguments+128)
m4_define(<<ARG_TILE_STEP>>, arguments+132)
m4_define(<<ARG_WHOLE_TILES>>, arguments+136)
m4_define(<<ARG_SHAPE>>, <<arguments+m4_eval(144 + 8 * $1)>>)
