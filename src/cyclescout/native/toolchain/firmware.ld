/* Code and constants from 64 KiB, so that a null pointer faults; writable data from the next MiB. */
SECTIONS
{
    . = 0x10000;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    . = ALIGN(0x100000);
    .data : { *(.ramfunc .data .data.* .sdata .sdata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) }
    /DISCARD/ : { *(.eh_frame .comment .ARM.exidx .ARM.exidx.*) }
}
