"""The variants in `kernels/`, and the linear routines that suit each."""

from dataclasses import dataclass, replace

from cyclescout.families.bignum.tables.numbers import LIMB_BITS

BLOCK = 4
"""CS_BLOCK: every length is a multiple of it."""
BLOCK_LIMBS = 32
"""CS_BLOCK_LIMBS: the generated kernels work on blocks of so many."""


@dataclass(frozen=True)
class Instructions:
    """How two digits are multiplied."""

    name: str
    title: str
    row: str
    needs: frozenset[str] = frozenset()
    subtract_if: str = "cs_subtract_if_masked"
    select: str = "cs_select_masked"


PORTABLE = Instructions("portable", "Portable C", "cs_mp_addmul_1")
HALVES = Instructions("halves", "Portable C, with 16-bit products only", "cs_row_halves")
THUMB = Instructions(
    "thumb",
    "Thumb assembly, with 16-bit products only",
    "cs_row_thumb",
    frozenset({"thumb"}),
    "cs_subtract_if_thumb",
    "cs_select_thumb",
)
UMAAL = Instructions(
    "umaal", "Arm's UMAAL", "cs_row_umaal", frozenset({"umaal"}), "cs_subtract_if_umaal", "cs_select_umaal"
)
FPU = replace(UMAAL, name="fpu", title="Arm's UMAAL, and the FPU's registers", needs=UMAAL.needs | {"fpu-registers"})
RISCV = Instructions("riscv", "RV32IM assembly", PORTABLE.row, frozenset({"riscv", "32-bit", "long-multiply"}))
MAC = Instructions("mac", "The custom multiply-accumulate of RISC-V", "cs_row_mac", frozenset({"mac"}))
_SELECTS_OF_BLOCKS = {
    THUMB: THUMB.select,
    UMAAL: "cs_umaal32_r32u32_select",
    FPU: "cs_umaal32_r32u32_select",
    RISCV: "cs_riscv32_r32u32_select",
}


@dataclass(frozen=True)
class Kernel:
    instructions: Instructions
    limb_bits: int
    rows: int
    unroll: int

    @property
    def name(self) -> str:
        """Also that of its file."""
        return f"{self.instructions.name}{self.limb_bits}_r{self.rows}u{self.unroll}"

    @property
    def is_generated(self) -> bool:
        """Then it has the routines of `kernels/blocks.h`, and no others."""
        return self.rows == BLOCK_LIMBS

    @property
    def needs(self) -> frozenset[str]:
        return self.instructions.needs | {"64-bit"} if self.limb_bits > LIMB_BITS else self.instructions.needs

    @property
    def digit_bits(self) -> int:
        """As all other code sees them: a kernel with 64-bit limbs takes those of 32 bits in pairs."""
        return min(self.limb_bits, LIMB_BITS)

    @property
    def pass_digits(self) -> int:
        """Of the multiplier, that one pass takes."""
        return self.rows * self.limb_bits // self.digit_bits

    @property
    def granule(self) -> int:
        return max(BLOCK, self.pass_digits)

    @property
    def row(self) -> str:
        """Digits of 16 bits or fewer are for cores whose long multiplication is slow or leaks, so none is used."""
        return HALVES.row if self.limb_bits <= 16 else self.instructions.row

    @property
    def select(self) -> str:
        if self.is_generated:
            return _SELECTS_OF_BLOCKS[self.instructions]
        return "cs_select_wide" if self.granule > BLOCK else self.instructions.select

    def routine(self, name: str) -> str:
        return f"cs_{self.name}_{name}"


KERNELS = (
    Kernel(PORTABLE, 32, 1, 1),
    Kernel(PORTABLE, 32, 1, 4),
    Kernel(PORTABLE, 32, 4, 1),
    Kernel(PORTABLE, 32, 4, 4),
    Kernel(PORTABLE, 32, 8, 2),
    Kernel(PORTABLE, 30, 4, 4),
    Kernel(PORTABLE, 16, 1, 4),
    Kernel(PORTABLE, 15, 4, 4),
    Kernel(HALVES, 32, 1, 4),
    Kernel(THUMB, 32, 1, 1),
    Kernel(THUMB, 32, 1, 4),
    Kernel(UMAAL, 32, 4, 1),
    Kernel(UMAAL, 32, 4, 4),
    Kernel(MAC, 32, 4, 1),
    Kernel(MAC, 32, 8, 4),
    Kernel(PORTABLE, 64, 4, 2),
    Kernel(MAC, 64, 4, 4),
    *(Kernel(instructions, LIMB_BITS, BLOCK_LIMBS, BLOCK_LIMBS) for instructions in (THUMB, UMAAL, FPU, RISCV)),
)
