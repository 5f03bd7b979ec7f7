/* What marks a cubin as the simulator's own. The PTX follows at once. */
#ifndef SIM_CUBIN_HEADER_H
#define SIM_CUBIN_HEADER_H

#include <elf.h>

static inline Elf64_Ehdr cubin_header(uint32_t level)
{
	return (Elf64_Ehdr){
		.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
			    ELFOSABI_STANDALONE},
		.e_type = ET_EXEC,
		.e_machine = EM_CUDA,
		.e_version = EV_CURRENT,
		.e_flags = level,
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
	};
}

#endif
