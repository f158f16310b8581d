find_package(SQLite3 REQUIRED)
pkg_check_modules(Gdal REQUIRED IMPORTED_TARGET gdal)

add_library(weedscope_storage STATIC
    bench/bench_tables.cpp
    bench/benches.cpp
    bench/comparison.cpp
    bench/latex.cpp
    bench/log_cells.cpp
    bench/log_layout.cpp
    bench/log_times.cpp
    bench/wall_log.cpp
    bench/wall_power.cpp
    export/dataset_export.cpp
    export/destination.cpp
    export/photo_files.cpp
    export/survey_tables.cpp
    export/table_files.cpp
    export/weedcoco.cpp
    export/weedcoco_facts.cpp
    gis/gis.cpp
    labels/csv_reader.cpp
    labels/label_table.cpp
    labels/labelled_photos.cpp
    labels/reviewed_photos.cpp
    project/database.cpp
    project/edits.cpp
    project/frame_store.cpp
    project/project.cpp
    project/runs.cpp
    project/schema.cpp
    project/species.cpp
    survey/cover.cpp
    survey/evaluation.cpp
    survey/filter.cpp
    survey/geotagging.cpp
    survey/labelling.cpp
    survey/map_settings.cpp
    survey/relinking.cpp
    survey/reviewing.cpp
    survey/summary.cpp
    survey/survey.cpp
    survey/treatment.cpp
)
target_link_libraries(weedscope_storage
    PUBLIC weedscope_imaging
    PRIVATE SQLite::SQLite3 csv xlsxwriter nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(project/database.cpp PROPERTIES COMPILE_DEFINITIONS "SQLITE_ENABLE_SESSION;SQLITE_ENABLE_PREUPDATE_HOOK")

add_library(weedscope_gis MODULE gis/gdal_module.cpp)
target_link_libraries(weedscope_gis PRIVATE PkgConfig::Gdal)
set_target_properties(weedscope_gis PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weedscope)
add_dependencies(weedscope_storage weedscope_gis)
install(TARGETS weedscope_gis DESTINATION lib/weedscope)
