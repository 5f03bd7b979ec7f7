m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
Both textures are the table, with four words to a texel: see src/kernel/textures.c.
m4_define(<<ROW_TEXELS_LOG>>, 6)

m4_define(<<TEXEL>>, <<TABLE_INDEX(%index, %other, 4, $1)
	shr.u32 %texel, %index, 2;>>)
m4_define(<<FETCH>>, <<TEXEL($1)
	tex.1d.v4.u32.s32 REGISTERS(4, got), [%line, {%texel}];EXPECT_WORDS(4, %index, %table_key)>>)

CENTRE(coordinate, register): the middle of that texel, where no rounding can choose another.
m4_define(<<CENTRE>>, <<
	cvt.rn.f32.u32 $1, $2;
	add.rn.f32 $1, $1, 0f3f000000;>>)
m4_define(<<SAMPLE>>, <<TEXEL(m4_eval($1 + 1))
	bfe.u32 %nth, %texel, 0, ROW_TEXELS_LOG;CENTRE(%x, %nth)
	shr.u32 %nth, %texel, ROW_TEXELS_LOG;CENTRE(%y, %nth)
	tex.2d.v4.u32.f32 REGISTERS(4, got), [%plane, {%x, %y}];EXPECT_WORDS(4, %index, %table_key)>>)
m4_divert(0)m4_dnl

// texture_unit: texels of a line by their numbers, and of a plane by float coordinates.
PATH_KERNEL(texture_unit, <<.reg .b64 %line, %plane;
	.reg .b32 %texel;
	.reg .f32 %x, %y;>>, <<MOVE(<<REPEAT(4, <<FETCH>>)>>)MOVE(<<REPEAT(4, <<SAMPLE>>)>>)>>, <<
	ld.param.u64 %line, [ARG_DESCRIPTOR(0)];
	ld.param.u64 %plane, [ARG_DESCRIPTOR(1)];>>)
