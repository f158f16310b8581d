find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

add_library(weedscope_ui STATIC
    charts/chart.cpp
    charts/chart_view.cpp
    charts/printed_chart.cpp
    compare/bench_form.cpp
    compare/chart_pane.cpp
    compare/compare_page.cpp
    compare/power_dialogs.cpp
    compare/results_table.cpp
    dialogs/boards_dialog.cpp
    dialogs/export_dialog.cpp
    dialogs/normalisation_dialog.cpp
    dialogs/species_dialog.cpp
    dialogs/weedcoco_form.cpp
    evaluate/evaluate_page.cpp
    evaluate/reliability_pane.cpp
    evaluate/run_score.cpp
    finder/finder_dialog.cpp
    finder/finder_form.cpp
    finder/look_chooser.cpp
    finder/mask_view.cpp
    live/counts_view.cpp
    live/feed_view.cpp
    live/feed_wall.cpp
    live/live_figures.cpp
    live/live_page.cpp
    live/look_bar.cpp
    live/output_panel.cpp
    live/source_actions.cpp
    map/map_page.cpp
    map/map_view.cpp
    photos/cutting.cpp
    photos/picture_cache.cpp
    plots/drawing.cpp
    plots/live_plots.cpp
    plots/map_plot.cpp
    plots/map_scene.cpp
    plots/matrix_plot.cpp
    plots/overlays.cpp
    plots/plot_file.cpp
    plots/reliability_plot.cpp
    plots/sightings.cpp
    plots/species_colour.cpp
    plots/species_plot.cpp
    report/comparison_export.cpp
    report/comparison_section.cpp
    report/gallery.cpp
    report/pages.cpp
    report/report.cpp
    review/loupe.cpp
    review/photo_card.cpp
    review/photo_grid.cpp
    review/photo_panel.cpp
    review/probability_bars.cpp
    review/review_page.cpp
    session/bencher.cpp
    session/boards.cpp
    session/engine_list.cpp
    session/errands.cpp
    session/lane.cpp
    session/model_list.cpp
    session/records_model.cpp
    session/runner.cpp
    session/session.cpp
    session/simulated_board.cpp
    session/watcher.cpp
    spray/spray_dialog.cpp
    train/advanced_options.cpp
    train/data_chooser.cpp
    train/model_browser.cpp
    train/model_card.cpp
    train/train_form.cpp
    train/train_page.cpp
    train/training.cpp
    train/training_pane.cpp
    widgets/controls.cpp
    widgets/plot_view.cpp
    window/application.cpp
    window/file_actions.cpp
    window/main_window.cpp
    window/notices.cpp
    window/run_chooser.cpp
    window/sidebar.cpp
    window/status_bar.cpp
    window/welcome_page.cpp
)
set_target_properties(weedscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(weedscope_ui
    PUBLIC weedscope_storage weedscope_finder weedscope_position weedscope_spray weedscope_video Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6
    PRIVATE nlohmann_json::nlohmann_json
    # As objects: nothing refers to them, so the linker would drop them from an archive.
    INTERFACE $<TARGET_OBJECTS:weedscope_resources> $<TARGET_OBJECTS:weedscope_translations>)
