#pragma once

#include "engine/core/progress.h"
#include "engine/imaging/heat_map.h"
#include "storage/survey/map_settings.h"
#include "ui/plots/map_scene.h"
#include "ui/session/bench_jobs.h"

#include <array>

// What the window and the command line ask of the application's jobs.
namespace weedscope::ui {

class ComparisonSection;
struct WatchListener;
struct WatchRequest;

struct ExportKind {
    enum class Output : std::uint8_t { File, Folder, Picture, Shapes };

    const char* id = "";
    Output output = Output::File;
    /// The usual one.
    const char* extension = "";
    const char* title = "";
};

inline constexpr std::array<ExportKind, 14> exportKinds = {{
    {"pdf", ExportKind::Output::File, ".pdf", QT_TRANSLATE_NOOP("ExportKind", "Report (PDF)")},
    {"csv", ExportKind::Output::File, ".csv", QT_TRANSLATE_NOOP("ExportKind", "Table (CSV)")},
    {"xlsx", ExportKind::Output::File, ".xlsx", QT_TRANSLATE_NOOP("ExportKind", "Workbook (Excel)")},
    {"geojson", ExportKind::Output::File, ".geojson", QT_TRANSLATE_NOOP("ExportKind", "Points (GeoJSON)")},
    {"shapefile", ExportKind::Output::Shapes, ".shp", QT_TRANSLATE_NOOP("ExportKind", "Points (shapefile)")},
    {"treatment", ExportKind::Output::Shapes, ".shp",
     QT_TRANSLATE_NOOP("ExportKind", "Treatment polygons (.shp or .geojson)")},
    {"weedcoco", ExportKind::Output::File, ".json", QT_TRANSLATE_NOOP("ExportKind", "Labels for Weed-AI (WeedCOCO)")},
    {"fiftyone", ExportKind::Output::Folder, "", QT_TRANSLATE_NOOP("ExportKind", "Dataset for FiftyOne")},
    {"folders", ExportKind::Output::Folder, "", QT_TRANSLATE_NOOP("ExportKind", "Photos in a folder for each species")},
    {"overlays", ExportKind::Output::Folder, "",
     QT_TRANSLATE_NOOP("ExportKind", "Tiled photos with their species overlay")},
    {"heatmaps", ExportKind::Output::Folder, "", QT_TRANSLATE_NOOP("ExportKind", "Heat maps")},
    {"map", ExportKind::Output::Picture, ".png", QT_TRANSLATE_NOOP("ExportKind", "Map (.png or .pdf)")},
    {"chart", ExportKind::Output::Picture, ".png", QT_TRANSLATE_NOOP("ExportKind", "Species chart (.png or .pdf)")},
    {"matrix", ExportKind::Output::Picture, ".png", QT_TRANSLATE_NOOP("ExportKind", "Confusion matrix (.png or .pdf)")},
}};

/// Leaving records out for what was said of them would bend these.
inline bool followsScopeOnly(std::string_view kind)
{
    return kind == "treatment" || kind == "matrix";
}

struct ExportRequest {
    std::string kind;
    std::filesystem::path out;
    Filter filter = {};
    MapSettings map = {};
    MapMode mapMode = MapMode::Species;
    /// Two days to map side by side, or none. A treatment is then the second's.
    std::vector<std::string> days = {};
    /// For WeedCOCO.
    std::string facts = {};
    /// For the report; by default, the project's name.
    std::string title = {};
    std::optional<int> photosPerSpecies = {};
    std::shared_ptr<const ComparisonSection> comparison = {};
};

struct Exported {
    std::size_t records = 0;
    std::vector<Failure> failures;
    /// What the user should know, or still has to do.
    std::vector<std::string> messages;
};

struct RunRequest {
    /// Which of the project's photos are left out.
    enum class Skip : std::uint8_t {
        None,
        Removed,
        RemovedOrTiled,
        /// The removed too, unless they are named outright.
        Known,
    };

    RunChoice choice;
    /// Photos, and folders of them.
    Paths paths;
    /// Where the outcomes are stored; empty for nowhere.
    std::filesystem::path project = {};
    Skip skip = Skip::None;
    /// The run that this one finishes, leaving out the photos that it or a later one has named; or 0.
    RunId continued = 0;
};

struct RunListener {
    std::function<void(const Run&, std::size_t total)> started;
    std::function<void(const Outcomes&)> stored;
};

/// All are called off the GUI thread, and throw if nothing can be done.
struct Jobs {
    /// Returns what the user should know.
    std::function<std::vector<std::string>(const RunRequest&, const RunListener&, const std::stop_token&)> classify;
    std::function<Exported(const Project&, const Survey&, const ExportRequest&, const Progress&)> exportSurvey;
    std::function<HeatMap(const Run&, const SurveyPhoto&, Box, const std::string& species)> heatMap;
    BenchJobs bench;
    std::function<void(const WatchRequest&, const WatchListener&, const std::stop_token&)> watch = {};
};

} // namespace weedscope::ui
