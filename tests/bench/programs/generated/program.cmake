# FILES small files in a ring, each of which calls the one before it.
add_executable(program)
target_link_options(program PRIVATE -Wl,--entry=step1)
set(_previous ${FILES})
foreach(number RANGE 1 ${FILES} 1)
  configure_file(generated/step.c.in step${number}.c @ONLY)
  target_sources(program PRIVATE "${PROJECT_BINARY_DIR}/step${number}.c")
  set(_previous ${number})
endforeach()
