add_bare_program(lzf/main.c /usr/src/liblzf/lzf_c.c /usr/src/liblzf/lzf_d.c)
target_include_directories(program PRIVATE /usr/include/liblzf)
target_compile_definitions(program PRIVATE AVOID_ERRNO=1 HLOG=10)
