SECTIONS
{
    . = 0x10000;
    .text : { KEEP(*(.text.run_* .text.finish_*)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    . = ALIGN(0x100000);
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) }
    /DISCARD/ : { *(.eh_frame .comment .ARM.exidx .ARM.exidx.*) }
}
