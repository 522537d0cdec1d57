ENTRY(start)
SECTIONS {
  . = 0x1000;
  .text : { *(.text*) *(.rodata*) *(.srodata*) }
  .data : { *(.data*) *(.sdata*) }
  .bss : { *(.bss*) *(.sbss*) *(COMMON) }
}
