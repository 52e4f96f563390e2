# A game server, as a project of its own. Copy this folder to start one.
cmake_minimum_required(VERSION 3.21)
project(server LANGUAGES C)

find_package(overlap REQUIRED)

add_executable(server main.c game.c bots.c)
target_link_libraries(server PRIVATE overlap::overlap $<$<BOOL:${UNIX}>:m>)
