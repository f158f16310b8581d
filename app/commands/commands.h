#pragma once

#include "app/console/installation.h"
#include "app/console/table.h"
#include "engine/engines/registry.h"
#include "storage/survey/filter.h"
#include "ui/report/comparison_export.h"
#include "ui/session/bench_jobs.h"

// The subcommands of `weedscope`. Each prints its results and returns the exit code, or throws if nothing can be done.
namespace weedscope::commands {

/// What is left of a filter until the project is open.
struct FilterOptions {
    Filter filter;
    std::vector<std::string> species;
    std::string folder;
    RunPair runs;
    std::optional<double> threshold;
};

struct MapOptions {
    std::optional<std::string> boundary;
    std::optional<std::string> backdrop;
    std::optional<double> cell;
    std::optional<double> buffer;
    std::vector<std::string> spray;
    /// A ui::MapMode.
    int mode = 0;
    std::vector<std::string> days;
};

struct CompareOptions {
    std::int64_t bench = 0;
    std::vector<std::string> engines;
    std::vector<std::string> models;
    std::vector<std::string> machines;
    std::vector<int> batches;
    std::vector<int> threads;
    bool published = false;
    bool remove = false;
    std::vector<std::string> merge;

    std::optional<double> watts;
    std::optional<double> idleWatts;
    std::string wallLog;
    std::string logStart;

    std::string kind;
    ui::ChartChoice chart;
    bool plotChosen = false;
};

struct Options {
    std::vector<std::string> paths;
    std::string model = defaultModel;
    std::string normalisation;
    std::string engine = defaultEngine;
    EngineOptions engineOptions;
    std::string project;
    console::Format format = console::Format::Table;
    int threads = 0;

    int tileSide = 0;
    /// As RunChoice::finder.
    std::string finder;
    std::string masks;
    std::string overlay;

    std::string labels;
    std::string images;
    Truth truth = Truth::ReviewsAndLabels;
    std::string track;
    std::optional<int> utcOffset;

    FilterOptions which;
    Order order = Order::LeastSure;
    std::size_t limit = 0;

    std::vector<int> tileAt;
    bool all = false;
    bool confirm = false;
    bool remove = false;
    std::optional<std::string> species;
    std::optional<std::string> note;
    std::optional<std::string> taxon;
    std::optional<bool> isWeed;

    std::string kind;
    std::string out;
    std::string context;
    std::string title;
    std::optional<int> photosPerSpecies;
    MapOptions map;
    bool withoutComparison = false;

    ui::BenchRequest bench = {{defaultEngine}, {defaultModel}};
    CompareOptions compare;

    [[nodiscard]] RunChoice choice() const { return {model, engine, tileSide, engineOptions, finder, normalisation}; }
};

int classify(const Options& options);
int importPhotos(const Options& options);
int relink(const Options& options);
int list(const Options& options);
int summary(const Options& options);
int runs(const Options& options);
int review(const Options& options);
int species(const Options& options);
int evaluate(const Options& options);
int exportProject(const Options& options);
int bench(const Options& options);
int compare(const Options& options);
int check(const Options& options);
int devices(const Options& options);
int modelInfo(const Options& options);

} // namespace weedscope::commands
