.section .rodata
.globl answer
answer: .byte 42
.section .note.GNU-stack,"",%progbits
