# jsmn's own example, with the parser in a file of its own.
copy_here(/usr/include/jsmn.h /usr/share/doc/libjsmn-dev/examples)
implement_header(jsmn JSMN_PARENT_LINKS)
add_executable(program examples/jsondump.c jsmn.c)
set_source_files_properties(
  "${PROJECT_BINARY_DIR}/examples/jsondump.c"
  PROPERTIES COMPILE_DEFINITIONS "JSMN_HEADER;JSMN_PARENT_LINKS")
