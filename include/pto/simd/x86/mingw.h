/* gcc for Windows keeps AVX registers in stack slots that are aligned to only 16 bytes, and moves
 * them with instructions that fault there (its bug 54412). Only some of its distributions mend
 * that, so this has the assembler use the unaligned moves, which are as fast. */
#ifndef PTO_SIMD_X86_MINGW_H_
#define PTO_SIMD_X86_MINGW_H_

#if defined(__SEH__) && !defined(__clang__)
/* The guard is for link-time optimisation, which joins the text of many files. */
__asm__(".ifndef .Lpto_moves_are_unaligned\n"
        ".set .Lpto_moves_are_unaligned, 1\n"
        ".macro vmovaps operands:vararg\n vmovups \\operands\n .endm\n"
        ".macro vmovapd operands:vararg\n vmovupd \\operands\n .endm\n"
        ".macro vmovdqa operands:vararg\n vmovdqu \\operands\n .endm\n"
        ".macro vmovdqa32 operands:vararg\n vmovdqu32 \\operands\n .endm\n"
        ".macro vmovdqa64 operands:vararg\n vmovdqu64 \\operands\n .endm\n"
        ".endif");
#endif

#endif
