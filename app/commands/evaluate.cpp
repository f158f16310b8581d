#include "app/commands/open_project.h"
#include "app/commands/painting.h"
#include "app/console/console.h"
#include "app/jobs/evaluate_job.h"
#include "storage/export/destination.h"
#include "ui/plots/plot_file.h"
#include "ui/plots/reliability_plot.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

Json orNull(std::optional<double> value)
{
    return value ? Json(*value) : Json();
}

Json asJson(const Share& share)
{
    return {{"count", share.part},
            {"of", share.whole},
            {"share", orNull(share.value())},
            {"interval", share.value() ? Json(share.interval()) : Json()}};
}

Json binsOf(const Reliability& reliability)
{
    const auto edge = [](std::size_t place) { return static_cast<double>(place) / Reliability::binCount; };
    Json bins;
    for (const Reliability::Bin& bin : reliability.bins())
        bins.push_back({{"from", edge(bins.size())},
                        {"to", edge(bins.size() + 1)},
                        {"images", bin.right.whole},
                        {"confidence", orNull(bin.confidence())},
                        {"accuracy", orNull(bin.right.value())}});
    return bins;
}

std::optional<double> calibrationErrorOf(const Evaluation& evaluation)
{
    const Reliability& reliability = evaluation.reliability;
    return reliability.answers() > 0 ? std::optional(reliability.calibrationError()) : std::nullopt;
}

Json asJson(const Evaluation& evaluation)
{
    const Confusion& confusion = evaluation.confusion;
    Json object = {{"images", confusion.accuracy().whole},
                   {"accuracy", orNull(confusion.accuracy().value())},
                   {"accuracy_interval", confusion.accuracy().interval()},
                   {"classes", evaluation.classes},
                   {"confusion", confusion.counts()}};
    for (std::size_t label = 0; label < evaluation.classes.size(); ++label) {
        object["recall"].push_back(orNull(confusion.recall(label).value()));
        object["precision"].push_back(orNull(confusion.precision(label).value()));
        object["f1"].push_back(orNull(confusion.f1(label)));
    }
    object["weeds_missed"] = asJson(confusion.weedsMissed(evaluation.isWeed));
    object["false_alarms"] = asJson(confusion.falseAlarms(evaluation.isWeed));
    if (const std::optional<double> error = calibrationErrorOf(evaluation))
        object.update({{"unsure", asJson(evaluation.unsure())},
                       {"accuracy_when_sure", orNull(evaluation.sure.value())},
                       {"calibration_error", *error},
                       {"reliability", binsOf(evaluation.reliability)}});
    return object;
}

void addCsvRows(const Evaluation& evaluation, const Json& start, Json& rows)
{
    const Confusion& confusion = evaluation.confusion;
    for (std::size_t truth = 0; truth < evaluation.classes.size(); ++truth) {
        Json& row = rows.emplace_back(start);
        row.update({{"class", evaluation.classes[truth]},
                    {"images", confusion.recall(truth).whole},
                    {"recall", orNull(confusion.recall(truth).value())},
                    {"precision", orNull(confusion.precision(truth).value())},
                    {"f1", orNull(confusion.f1(truth))},
                    {"overall_accuracy", orNull(confusion.accuracy().value())},
                    {"overall_unsure", orNull(evaluation.unsure().value())},
                    {"calibration_error", orNull(calibrationErrorOf(evaluation))}});
        for (std::size_t answer = 0; answer < evaluation.classes.size(); ++answer)
            row["named " + evaluation.classes[answer]] = confusion.counts()[truth][answer];
    }
}

std::string asTable(const Evaluation& evaluation)
{
    const Confusion& confusion = evaluation.confusion;
    std::vector<Cells> rows = {{"", "True class", "Photos", "Recall", "Precision", "F1"}};
    for (std::size_t truth = 0; truth < evaluation.classes.size(); ++truth) {
        rows[0].push_back(fmt::format("as {}", truth));
        Cells& row = rows.emplace_back(
            Cells{std::to_string(truth), evaluation.classes[truth], std::to_string(confusion.recall(truth).whole),
                  percent(confusion.recall(truth).value()), percent(confusion.precision(truth).value()),
                  percent(confusion.f1(truth))});
        for (const std::int64_t count : confusion.counts()[truth])
            row.push_back(std::to_string(count));
    }
    const auto part = [](const Share& share) {
        return fmt::format("{} of {} ({})", share.part, share.whole, percent(share.value()));
    };
    const Share accuracy = confusion.accuracy();
    const std::optional<double> error = calibrationErrorOf(evaluation);
    const std::string confidence =
        error ? fmt::format("Unsure: {}; of the rest, {} are right\nCalibration error: {}\n", part(evaluation.unsure()),
                            percent(evaluation.sure.value()), percent(error))
              : "";
    return fmt::format("Accuracy {:.2f}% on {} photos (95% interval {} to {})\nWeeds missed: {}\nOther plants taken "
                       "for weeds: {}\n{}\n{}",
                       100 * accuracy.value().value_or(0), accuracy.whole, percent(accuracy.interval().first),
                       percent(accuracy.interval().second), part(confusion.weedsMissed(evaluation.isWeed)),
                       part(confusion.falseAlarms(evaluation.isWeed)), confidence, tableText(rows));
}

// A second evaluation is the compared run's.
void printEvaluations(const Options& options, const std::vector<Evaluation>& evaluations,
                      const std::vector<Failure>& failures)
{
    const bool compares = evaluations.size() > 1;
    const RunPair runs = options.which.runs;
    if (options.format == Format::Json) {
        Json object = asJson(evaluations[0]);
        if (compares)
            object["compared"] = asJson(evaluations[1]);
        object["failed"] = jsonOf(failures);
        print(jsonText(object) + '\n');
        return;
    }
    Json rows;
    std::string text;
    for (std::size_t side = 0; side < evaluations.size(); ++side) {
        const RunId id = side == 0 ? runs.shown : runs.compared;
        const std::string run = id == 0 ? "latest" : std::to_string(id);
        addCsvRows(evaluations[side], compares ? Json{{"run", run}} : Json::object(), rows);
        text += (compares ? fmt::format("{}Run: {}\n", side == 0 ? "" : "\n", run) : "") + asTable(evaluations[side]);
    }
    print(options.format == Format::Csv ? csvText(rows) : text);
}

/// Where the reliability plot goes, if one is wanted. A bad place is refused before the work.
class PlotFile {
public:
    explicit PlotFile(const std::string& file, const Project* project = nullptr)
    {
        if (file.empty())
            return;
        ui::checkPlotName(file);
        m_destination.emplace(project, file, Destination::Kind::Picture);
    }

    void write(const Evaluation& evaluation)
    {
        if (!m_destination)
            return;
        const Painting painting;
        m_destination->fill([&](const std::filesystem::path& staged) {
            ui::writePlot(staged, ui::ReliabilityPlot(evaluation.reliability, evaluation.unsureBelow),
                          ui::ReliabilityPlot::printSize);
        });
    }

private:
    std::optional<Destination> m_destination;
};

int evaluateProject(const Options& options)
{
    if (options.project.empty())
        throw Error("name the LABELS, or a --project that has reviews or imported labels");
    const OpenProject open(options);
    const std::vector<Evaluation> evaluations = weedscope::evaluate(open.survey, open.filter.scope, options.truth);
    if (evaluations[0].confusion.accuracy().whole == 0)
        throw FileError(options.project, "none of these photos has a truth to judge by; review some, or use 'weedscope "
                                         "import --labels', whose labels are of whole photos and not of tiles");
    PlotFile(options.out, &open.project).write(evaluations[0]);
    printEvaluations(options, evaluations, {});
    return AllDone;
}

} // namespace

int evaluate(const Options& options)
{
    if (options.labels.empty())
        return evaluateProject(options);
    PlotFile plot(options.out);
    ClassifyJob job({options.choice(), {}, options.project});
    LabelledPhotos labelled = readLabelledPhotos(options.labels, options.images);
    try {
        matchToClasses(labelled, job.classifier().model().classes);
    } catch (const Error& error) {
        throw FileError(options.labels, error.what());
    }
    std::vector<Failure> failures = labelled.failures;
    std::ranges::for_each(failures, report);

    ProgressBar progress("Evaluating", labelled.photos.size());
    const Evaluation evaluation = weedscope::evaluate(job, labelled, options.project, [&](const Outcomes& outcomes) {
        std::ranges::for_each(outcomes.failures, report);
        std::ranges::copy(outcomes.failures, std::back_inserter(failures));
        progress.advance(outcomes.size());
    });
    if (evaluation.confusion.accuracy().whole == 0)
        throw FileError(options.labels, "none of its photos could be evaluated");
    printEvaluations(options, {evaluation}, failures);
    plot.write(evaluation);
    return failures.empty() ? AllDone : SomeFailed;
}

} // namespace weedscope::commands
