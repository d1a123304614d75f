/* As the firmware's script, with runtime.c in sections of its own, which are not the library's size. */
SECTIONS
{
    . = 0x10000;
    .runtime_code : { *(.runtime_code.*) }
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    . = ALIGN(0x100000);
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) }
    .runtime_data (NOLOAD) : { *(.runtime_data) }
    /DISCARD/ : { *(.eh_frame .comment .ARM.exidx .ARM.exidx.* .debug*) }
}
