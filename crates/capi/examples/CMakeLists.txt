# cmake -S crates/capi/examples -B build -DCMAKE_PREFIX_PATH=~/aloud && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(examples C)
find_package(OpenAL 1.23 CONFIG REQUIRED)

add_executable(attenuation_table attenuation_table.c)
target_link_libraries(attenuation_table OpenAL::OpenAL m)

add_executable(attenuation_table_static attenuation_table.c)
target_link_libraries(attenuation_table_static OpenAL::OpenALStatic m)
