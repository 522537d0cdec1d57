include_directories("${CMAKE_CURRENT_LIST_DIR}")
set(WORKLOAD "${CMAKE_CURRENT_LIST_DIR}/workload.c")

# What a trap may change in the linker script.
set(FLASH_SIZE 256K CACHE STRING "The length of the flash region")
set(FLASH_CODE "*(.text .text.*)")
set(DATA "*(.data .data.*)")
set(ZEROS "*(.bss .bss.* COMMON)")

# Builds the firmware `app` from the given sources. It ends QEMU with the result of main().
function(add_firmware)
  set(board "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/board.ld")
  configure_file("${board}/board.ld.in" "${script}" @ONLY)
  add_executable(app "${board}/startup.c" "${WORKLOAD}" ${ARGN})
  target_link_options(app PRIVATE "-T${script}")
  set_target_properties(app PROPERTIES LINK_DEPENDS "${script}")
endfunction()
