find_library(ELF_LIBRARY elf REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(CAPSTONE_LIBRARY capstone REQUIRED)
smartest_layer(binary USES support PRIVATE "${DW_LIBRARY}" "${ELF_LIBRARY}" "${CAPSTONE_LIBRARY}")
