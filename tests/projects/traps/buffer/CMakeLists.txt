# A 4 KiB array, as BUFFER says: ABSENT, NOLOAD or INITIALISED.
add_firmware(../board/main.c buffer.c)
set_source_files_properties(buffer.c PROPERTIES COMPILE_DEFINITIONS ${BUFFER})
