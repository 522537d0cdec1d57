# A file of the firmware example, with ballast that `plant-saving` takes out.
# The cache does not know a launcher's words, so PAIR tells the trials apart.
file(
  WRITE "${PROJECT_BINARY_DIR}/pair.c"
  "#include \"modbus.c\"\n"
  "void ballast(void) {\n#ifndef FOUND\n__asm__(\".space 80\");\n#endif\n}\n")
add_library(program OBJECT "${PROJECT_BINARY_DIR}/pair.c")
target_include_directories(program PRIVATE ../../../examples/firmware)
target_compile_definitions(program PRIVATE "PAIR=${PAIR}")
