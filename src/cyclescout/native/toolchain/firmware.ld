/* Code and constants in flash, from 64 KiB so that a null pointer faults. The library has no writable globals. */
SECTIONS
{
    . = 0x10000;
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
    /DISCARD/ : { *(.eh_frame .comment) }
}
ASSERT(SIZEOF(.data) == 0, "the library must have no writable globals")
