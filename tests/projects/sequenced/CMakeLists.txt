cmake_minimum_required(VERSION 3.25)
project(Sequenced C)
find_package(Smartest REQUIRED)

add_executable(app main.c)
# With every flag forbidden, all that is saved is saved by passes.
smartest_optimize(app SCOPE passes BUDGET 18 FORBID -* TEST app)
