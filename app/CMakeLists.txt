find_package(CLI11 REQUIRED)

add_library(weedscope_console STATIC
    console/arguments.cpp
    console/console.cpp
    console/installation.cpp
    console/table.cpp
)
target_link_libraries(weedscope_console PUBLIC weedscope_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(console/arguments.cpp jobs/bench_job.cpp main/weedscope_board.cpp window/window.cpp PROPERTIES COMPILE_DEFINITIONS WEEDSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(weedscope-board main/weedscope_board.cpp)
target_link_libraries(weedscope-board PRIVATE weedscope_console)
install(TARGETS weedscope-board)

if(WEEDSCOPE_BOARD_ONLY)
    return()
endif()

add_library(weedscope_jobs STATIC
    jobs/bench_job.cpp
    jobs/bench_photos.cpp
    jobs/check_job.cpp
    jobs/classifier.cpp
    jobs/classify_job.cpp
    jobs/evaluate_job.cpp
    jobs/export_job.cpp
    jobs/looking.cpp
    jobs/mask_files.cpp
    jobs/picture_exports.cpp
    jobs/watch/commentary.cpp
    jobs/watch/keeper.cpp
    jobs/watch/outputs.cpp
    jobs/watch/pace_meter.cpp
    jobs/watch/recorder.cpp
    jobs/watch/rota.cpp
    jobs/watch/side_work.cpp
    jobs/watch/video_saver.cpp
    jobs/watch/watch_job.cpp
)
target_link_libraries(weedscope_jobs PUBLIC weedscope_console weedscope_ui)

add_library(weedscope_window STATIC window/window.cpp window/window_jobs.cpp)
target_link_libraries(weedscope_window PUBLIC weedscope_jobs)

add_executable(weedscope
    commands/bench.cpp
    commands/bench_options.cpp
    commands/bench_output.cpp
    commands/check.cpp
    commands/classify.cpp
    commands/command_line.cpp
    commands/compare.cpp
    commands/devices.cpp
    commands/evaluate.cpp
    commands/export.cpp
    commands/import.cpp
    commands/interruption.cpp
    commands/listing.cpp
    commands/model_export.cpp
    commands/model_info.cpp
    commands/model_kernels.cpp
    commands/model_list.cpp
    commands/open_project.cpp
    commands/painting.cpp
    commands/review.cpp
    commands/spray_options.cpp
    commands/survey_options.cpp
    commands/watch.cpp
    commands/watch_output.cpp
    main/weedscope.cpp
)
target_link_libraries(weedscope PRIVATE weedscope_window)

add_executable(weedscope-train main/weedscope_train.cpp train/assessment.cpp train/train.cpp train/train_output.cpp train/training_data.cpp)
target_link_libraries(weedscope-train PRIVATE weedscope_console weedscope_storage weedscope_training ${CMAKE_DL_LIBS})

install(TARGETS weedscope weedscope-train)
