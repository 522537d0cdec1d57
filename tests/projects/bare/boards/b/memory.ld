ENTRY(start)
SECTIONS {
  . = 0x2000;
  .text : { *(.init*) *(.text*) *(.rodata*) *(.srodata*) }
  .data : { *(.data*) *(.sdata*) }
  .bss : { __bss_start = .; *(.bss*) *(.sbss*) *(COMMON) __bss_end = .; }
}
