# Bare-metal Cortex-M3 with GCC and newlib. Programs run on QEMU's lm3s6965evb.
include("${CMAKE_CURRENT_LIST_DIR}/cortex-m3.cmake")

set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_ASM_COMPILER arm-none-eabi-gcc)
foreach(language IN ITEMS C CXX ASM)
  set(CMAKE_${language}_FLAGS_INIT "-mcpu=cortex-m3 -mthumb")
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT -nostartfiles)
