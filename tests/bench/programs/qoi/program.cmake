copy_here(/usr/include/qoi.h)
implement_header(qoi QOI_IMPLEMENTATION)
add_bare_program(qoi/main.c qoi.c)
target_compile_definitions(program PRIVATE QOI_NO_STDIO)
