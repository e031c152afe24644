set(PIXELBENCH_SOURCES_AT_ONCE 12 CACHE STRING "How many sources of a folder are compiled as one file, at most")

# Compiles the sources of each folder of `target` together, since most of a source's time goes to its headers and their
# templates. So a name in an unnamed namespace must be unique in its folder. With DEPTH, all below that many levels counts
# as one folder. Left alone are a source with options of its own, one that Highway includes again for each instruction
# set, and one that includes a kernel as code, with its macros.
function(pixelbench_compile_by_folder target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" DEPTH "")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    # GCC takes an included source for a header, whose types may not hold those of an unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
        if(generated)
            continue()
        endif()
        file(STRINGS ${source} apart REGEX "^#include (<hwy/foreach_target.h>|\".*\\.cl\")")
        if(apart)
            continue()
        endif()
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder)
        string(REPLACE / ";" folder ${folder})
        if(given_DEPTH)
            list(SUBLIST folder 0 ${given_DEPTH} folder)
        endif()
        string(MAKE_C_IDENTIFIER "${folder}" folder)
        list(LENGTH in_${folder} earlier)
        list(APPEND in_${folder} ${source})
        math(EXPR part "${earlier} / ${PIXELBENCH_SOURCES_AT_ONCE}")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${part})
    endforeach()
endfunction()
