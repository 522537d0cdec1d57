find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

set(LAYERS support toolchain project binary build source config search validate optimize lockfile
           report driver)
foreach(layer IN LISTS LAYERS)
  add_subdirectory(${layer})
endforeach()
