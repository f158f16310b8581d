#include "app/commands/bench_options.h"

#include "app/commands/survey_options.h"
#include "engine/core/times.h"

namespace weedscope::commands {
namespace {

CLI::Option* addNumbers(CLI::App& command, const char* name, std::vector<int>& numbers, const char* help)
{
    return command.add_option(name, numbers, help)
        ->delimiter(',')
        ->check(CLI::Range(1, ui::largestBatch))
        ->option_text("N,...");
}

CLI::Option* addSharedOptions(CLI::App& command, CompareOptions& options)
{
    command.add_flag("--published", options.published, "Add the lead paper's figures, marked as published");
    CLI::Option* watts = command
                             .add_option_function<double>(
                                 "--watts", [&options](double value) { options.watts = value; },
                                 "What a wall meter showed during one engine's run")
                             ->option_text("W");
    command
        .add_option_function<double>(
            "--idle-watts", [&options](double value) { options.idleWatts = value; }, "What it showed at idle")
        ->needs(watts)
        ->option_text("W");
    return watts;
}

void addOutputOptions(CLI::App& command, Options& options)
{
    CompareOptions& compare = options.compare;
    CLI::Option* out =
        command.add_option("--out", options.out, "Write a .csv, .tex, .pdf or .png file")->option_text("FILE");
    std::vector<std::string> kinds(ui::comparisonKinds.size());
    std::ranges::transform(ui::comparisonKinds, kinds.begin(), &ui::ComparisonKind::id);
    addWordOption(
        command, "--as", kinds, [&compare, kinds](int kind) { compare.kind = kinds[kind]; },
        "What to write, by default from its name")
        ->needs(out)
        ->option_text("KIND");
    std::vector<std::string> charts(ui::chartKinds.size());
    std::ranges::transform(ui::chartKinds, charts.begin(), &ui::ChartKind::id);
    addWordOption(
        command, "--plot", charts,
        [&compare](int chart) {
            compare.chart.kind = chart;
            compare.plotChosen = true;
        },
        "The plot to write")
        ->needs(out)
        ->option_text("PLOT");
    command.add_option("--at-batch", compare.chart.batch, "For plots of one batch size (default: the largest)")
        ->check(CLI::Range(1, ui::largestBatch))
        ->needs(out)
        ->option_text("N");
    addWordOption(
        command, "--log", {"none", "x", "y", "both"},
        [&compare](int axes) {
            compare.chart.logX = axes % 2 == 1;
            compare.chart.logY = axes >= 2;
        },
        "The plot's logarithmic axes")
        ->needs(out);
}

} // namespace

void addBenchOptions(CLI::App& command, Options& options)
{
    ui::BenchRequest& bench = options.bench;
    command.add_option("--engine", bench.engines, "An engine to time; repeat for more (default: cpu)")
        ->transform(usualEngineId)
        ->option_text("ENGINE");
    command
        .add_option("--model", bench.models, "A bundled model's name or a file; repeat for more (default: deepweeds)")
        ->option_text("MODEL");
    console::addNormaliseOption(command, options.normalisation);
    console::addEngineFileOptions(command, options.engineOptions);
    addNumbers(command, "--batch", bench.batches, "Batch sizes (default: 1,4,8,16,32)");
    addNumbers(command, "--threads", bench.threads, "Numbers of threads for the cpu engine (default: every core)")
        ->each([&options](const std::string& threads) {
            options.threads = std::max(options.threads, std::stoi(threads));
        });
    command.add_option("--seconds", bench.seconds, "Time for each result, shared among its repeats (default: 2)")
        ->check(CLI::Range(0.001, ui::longestSeconds))
        ->option_text("S");
    command.add_option("--repeats", bench.repeats, "Repeats, which give the confidence intervals (default: 5)")
        ->check(CLI::Range(1, ui::mostRepeats))
        ->option_text("N");
    command.add_option("--labels", options.labels, "A CSV or class folders, for accuracy and the time of each stage")
        ->option_text("LABELS");
    console::addImagesOption(command, options.images);
    command.get_option("--images")->needs("--labels");
    command
        .add_option("--meter", bench.meter, "A power meter that 'weedscope devices' lists (default: each device's own)")
        ->option_text("ID");
    addSharedOptions(command, options.compare);
    command.add_option("--project", options.project, "Store every sample in this project, which is made if it is new")
        ->option_text("FILE");
}

void addCompareOptions(CLI::App& command, Options& options)
{
    CompareOptions& compare = options.compare;
    CLI::Option* bench =
        command.add_option("--bench", compare.bench, "That bench's results (default: the latest of each)")
            ->check(CLI::PositiveNumber)
            ->option_text("N");
    const std::array filters = {
        command.add_option("--engine", compare.engines, "Only this engine; repeat for more")
            ->transform(usualEngineId)
            ->option_text("ENGINE"),
        command.add_option("--model", compare.models, "Only the model of this name")->option_text("NAME"),
        command.add_option("--machine", compare.machines, "Only the machine of this name")->option_text("NAME"),
        addNumbers(command, "--batch", compare.batches, "Only these batch sizes"),
        addNumbers(command, "--threads", compare.threads, "Only these numbers of threads")};
    command.add_option("--merge", compare.merge, "First copy in the results of other projects")->option_text("FILE...");
    CLI::Option* watts = addSharedOptions(command, compare);
    CLI::Option* log = command.add_option("--wall-log", compare.wallLog, "Take watts from a wall meter's CSV log")
                           ->excludes(watts)
                           ->option_text("FILE");
    addUtcOffsetOption(command, options.utcOffset, "How far the meter's clock is ahead of UTC (default: as here)")
        ->needs(log);
    const auto start = [&compare](const std::string& text) {
        compare.logStart = isoTime(text);
        if (compare.logStart.empty())
            throw CLI::ValidationError("--log-start", "write it as 2027-01-31T14:05:00");
    };
    command.add_option_function<std::string>("--log-start", start, "When a log of elapsed times began, by that clock")
        ->needs(log)
        ->option_text("TIME");
    addOutputOptions(command, options);
    CLI::Option* remove = command.add_flag("--remove", compare.remove, "Take that whole bench out of the project")
                              ->needs(bench)
                              ->excludes(watts, log)
                              ->excludes("--out");
    for (CLI::Option* filter : filters)
        remove->excludes(filter);
}

} // namespace weedscope::commands
