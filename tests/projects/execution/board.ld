ENTRY(reset_handler)
PROVIDE(flash = 0);
stack_top = 0x20008000;

SECTIONS {
  .text flash : {
    image_start = .;
    KEEP(*(.vectors))
    *(.text .text.*)
    code_end = .;
    *(.rodata .rodata.* .srodata .srodata.*)
    . = ALIGN(4);
  }
  .boot2 : { KEEP(*(.boot2)) }
  .ARM.exidx : { *(.ARM.exidx*) }
  data_image = .;
  .data 0x20000000 : AT(data_image) {
    data_start = .;
    *(.data .data.* .sdata .sdata.*)
    . = ALIGN(4);
    data_end = .;
  }
  .bss (NOLOAD) : {
    bss_start = .;
    *(.bss .bss.* .sbss .sbss.* COMMON)
    . = ALIGN(4);
    bss_end = .;
  }
  .noinit (NOLOAD) : { *(.noinit) }
  end = .;
}
