#include "app/commands/survey_options.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/times.h"
#include "engine/finder/finder_settings.h"
#include "engine/imaging/tiles.h"

#include <fmt/format.h>

namespace weedscope::commands {
namespace {

constexpr const char* filterGroup = "Filter";

std::string asDay(const std::string& text)
{
    const std::string time = isoTime(text);
    if (time.empty())
        throw CLI::ValidationError("'" + text + "' is no date; write it as 2016-06-23");
    return time.substr(0, 10);
}

} // namespace

CLI::Validator between(double least, double most)
{
    return {[=](const std::string& text) {
                double value = 0;
                return CLI::detail::lexical_cast(text, value) && value >= least && value <= most
                           ? ""
                           : fmt::format("'{}' is not a number from {} to {}", text, least, most);
            },
            ""};
}

CLI::Option* addWordOption(CLI::App& command, const std::string& name, const std::vector<std::string>& words,
                           const std::function<void(int)>& take, const std::string& help)
{
    const auto find = [=](const std::string& word) {
        const auto found = std::ranges::find(words, caseFolded(word));
        if (found == words.end())
            throw CLI::ValidationError(name, fmt::format("'{}' is not one of {}", word, fmt::join(words, ", ")));
        take(static_cast<int>(found - words.begin()));
    };
    return command.add_option_function<std::string>(name, find, fmt::format("{}: {}", help, fmt::join(words, ", ")))
        ->option_text("WORD");
}

CLI::Option* addUtcOffsetOption(CLI::App& command, std::optional<int>& seconds, const std::string& help)
{
    const auto take = [&seconds](const std::string& text) {
        seconds = parseUtcOffset(text);
        if (!seconds)
            throw CLI::ValidationError("--utc-offset", "write it as +10:00 or -03:30");
    };
    return command.add_option_function<std::string>("--utc-offset", take, help)->option_text("+HH:MM[:SS]");
}

void addTileOptions(CLI::App& command, Options& options)
{
    command.add_flag_callback(
        "--tile", [&options] { options.tileSide = options.tileSide > 0 ? options.tileSide : usualTile; },
        "Cut each photo into tiles, and name each tile");
    command.add_option("--tile-size", options.tileSide, fmt::format("Use tiles of this side (default: {})", usualTile))
        ->check(CLI::Range(smallestTile, largestTile))
        ->option_text("PIXELS");
    const auto find = [&options](const std::string& text) {
        try {
            options.finder = finderText(parseFinder(text));
        } catch (const Error& error) {
            throw CLI::ValidationError("--find", error.what());
        }
    };
    command
        .add_option_function<std::string>("--find", find,
                                          "Find plants or signs by colour, and name each; to tune: plants,green=30")
        ->excludes("--tile", "--tile-size")
        ->option_text("WHAT");
}

void addScopeOptions(CLI::App& command, FilterOptions& options)
{
    Scope& scope = options.filter.scope;
    const auto setArea = [&scope](const std::vector<double>& edges) {
        scope.area.emplace().include({edges[0], edges[1]});
        scope.area->include({edges[2], edges[3]});
    };
    for (CLI::Option* option :
         {command.add_option("--run", options.runs.shown, "This run's results (default: each photo's latest)")
              ->check(CLI::PositiveNumber)
              ->option_text("N"),
          command.add_option("--compare", options.runs.compared, "Set this run beside them")
              ->check(CLI::PositiveNumber)
              ->option_text("N"),
          command.add_option("--folder", options.folder, "Only photos in this folder")->option_text("DIR"),
          command.add_option("--from", scope.firstDay, "Only photos taken on this day or later")
              ->transform(asDay)
              ->option_text("YYYY-MM-DD"),
          command.add_option("--until", scope.lastDay, "Only photos taken on this day or earlier")
              ->transform(asDay)
              ->option_text("YYYY-MM-DD"),
          command.add_option_function<std::vector<double>>("--area", setArea, "Only this ground, in degrees")
              ->delimiter(',')
              ->expected(4)
              ->check(between(-180, 180))
              ->option_text("S,W,N,E")})
        option->group(filterGroup);
}

void addFilterOptions(CLI::App& command, FilterOptions& options)
{
    addScopeOptions(command, options);
    Filter& filter = options.filter;
    for (CLI::Option* option :
         {command.add_option("--species", options.species, "Only this label; repeat for more")
              ->allow_extra_args(false)
              ->option_text("NAME"),
          addWordOption(
              command, "--state", {"any", "unreviewed", "unsure", "reviewed", "confirmed", "corrected", "noted"},
              [&filter](int state) { filter.state = static_cast<ReviewState>(state); }, "Only in this state"),
          command.add_option("--min-confidence", filter.leastConfidence, "Only this sure or more")
              ->check(between(0, 1))
              ->option_text("0..1"),
          command.add_option("--max-confidence", filter.mostConfidence, "Only this sure or less")
              ->check(between(0, 1))
              ->option_text("0..1"),
          command.add_flag("--disagree", filter.runsDisagree, "Only where the two runs disagree")->needs("--compare"),
          command.add_option("--text", filter.text, "Only with this in the file's name or the note")
              ->option_text("TEXT"),
          command
              .add_option("--threshold", options.threshold, "Unsure below this (default: the project's, at first 0.5)")
              ->check(between(0, 1))
              ->option_text("0..1")})
        option->group(filterGroup);
}

void addLayerOptions(CLI::App& command, MapOptions& options)
{
    command.add_option("--boundary", options.boundary, "The field: GeoJSON, shapefile, KML or GeoPackage")
        ->option_text("FILE")
        ->group("Map");
    command.add_option("--backdrop", options.backdrop, "A GeoTIFF to lay under the map")
        ->option_text("FILE")
        ->group("Map");
}

void addMapOptions(CLI::App& command, MapOptions& options)
{
    addLayerOptions(command, options);
    for (CLI::Option* option :
         {addWordOption(
              command, "--show", {"species", "density", "treatment"}, [&options](int mode) { options.mode = mode; },
              "What a map shows"),
          command.add_option("--days", options.days, "Map two days side by side")
              ->delimiter(',')
              ->expected(2)
              ->transform(asDay)
              ->option_text("DAY,DAY"),
          command.add_option("--cell", options.cell, "The side of a cell (default: 10)")
              ->check(between(0.1, 10000))
              ->option_text("METRES"),
          command.add_option("--buffer", options.buffer, "Also spray this far around a weed (default: 0)")
              ->check(between(0, 1000))
              ->option_text("METRES"),
          command.add_option("--spray", options.spray, "A species to spray; repeat for more (default: all weeds)")
              ->allow_extra_args(false)
              ->option_text("NAME")})
        option->group("Map");
}

} // namespace weedscope::commands
