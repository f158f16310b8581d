#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "app/jobs/classify_job.h"
#include "app/jobs/mask_files.h"
#include "engine/core/csv_text.h"
#include "engine/core/times.h"
#include "engine/imaging/tiles.h"

#include <QTemporaryDir>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

bool isUnsure(const Answer& answer)
{
    return answer.prediction.confidence < defaultUnsureBelow;
}

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

// Prints results as they come, so that memory does not grow with them.
class Printer {
public:
    Printer(Format format, const Run& run)
        : m_format(format)
        , m_classes(run.classes)
        , m_tiled(run.choice.tileSide > 0)
        , m_finding(!run.choice.finder.empty())
    {
        for (const std::string& name : m_classes)
            m_widths[0] = std::max(m_widths[0], textWidth(name));
        if (m_finding)
            m_widths.insert(m_widths.end() - 1, 19);
    }

    void add(const Outcomes& outcomes)
    {
        std::string text;
        for (const Result& result : outcomes.results) {
            text += m_done == 0 ? heading() : "";
            if (m_tiled && m_format == Format::Table) {
                text += coverLines(result);
            } else {
                for (const Answer& answer : result.answers)
                    text += (m_lines++ == 0 ? "" : separator()) + line(result, answer);
            }
            if (result.answers.empty() && m_format == Format::Table)
                text += tableLine({"-", "", "", "nothing found", result.file}, m_widths);
            else if (result.answers.empty() && m_format == Format::Json)
                m_bare.push_back(result.file);
            if (m_tiled && m_format == Format::Json)
                m_cover += (m_done == 0 ? "\n" : ",\n") + jsonText(coverJson(result));
            m_large += !m_tiled && !m_finding && wantsTiles(result.facts.size) ? 1 : 0;
            ++m_done;
        }
        print(text);
        std::ranges::for_each(outcomes.failures, report);
        m_failed += outcomes.failures.size();
        if (m_format == Format::Json)
            std::ranges::copy(outcomes.failures, std::back_inserter(m_failures));
    }

    /// What has been printed stays valid JSON.
    void breakOff(const std::string& reason) const
    {
        if (m_format == Format::Json && m_done > 0)
            print(fmt::format("\n], \"failed\": {}, \"stopped\": {}}}\n", jsonText(jsonOf(m_failures)),
                              jsonText(reason)));
    }

    [[nodiscard]] int finish() const
    {
        if (m_format == Format::Json)
            print(fmt::format("{}\n], {}\"failed\": {}}}\n", m_done == 0 ? heading() : "",
                              m_tiled     ? "\"cover\": [" + m_cover + "\n], "
                              : m_finding ? "\"nothing_found\": " + jsonText(m_bare) + ", "
                                          : "",
                              jsonText(jsonOf(m_failures))));
        if (m_done + m_failed == 0)
            message("found no JPEG, PNG, TIFF, WebP, BMP or HEIC files there");
        else if (m_done > 0 && m_failed > 0)
            message(fmt::format("classified {}; could not read {}", m_done, m_failed));
        if (m_large > 0 && m_format == Format::Table)
            message(fmt::format(
                "far larger than the photos that the model learnt from: {}; for drone frames, use --tile", m_large));
        return exitCodeFor(m_done, m_failed);
    }

private:
    struct Cover {
        double share = 0;
        int tiles = 0;
    };

    [[nodiscard]] std::string separator() const { return m_format == Format::Json ? ",\n" : ""; }

    [[nodiscard]] std::string rowOf(Cells cells, const std::string& box) const
    {
        if (m_finding)
            cells.insert(cells.end() - 1, box);
        return tableLine(cells, m_widths);
    }

    [[nodiscard]] Json toJson(const Result& result, const Answer& answer) const
    {
        const Capture& capture = result.facts.capture;
        Json object = {
            {"file", result.file.string()},
            {"label", m_classes[answer.prediction.label]},
            {"confidence", answer.prediction.confidence},
            {"unsure", isUnsure(answer)},
            {"scores", answer.scores},
            {"width", result.facts.size.width},
            {"height", result.facts.size.height},
            {"latitude", capture.position ? Json(capture.position->latitude) : Json()},
            {"longitude", capture.position ? Json(capture.position->longitude) : Json()},
            {"time", textOrNull(capture.time)},
            {"utc_offset", capture.utcOffsetSeconds ? Json(utcOffsetText(*capture.utcOffsetSeconds)) : Json()},
            {"camera", textOrNull(capture.camera)}};
        if (m_tiled || m_finding)
            object["box"] = {answer.box.x, answer.box.y, answer.box.width, answer.box.height};
        return object;
    }

    /// Of each class, and then of the unsure tiles.
    [[nodiscard]] std::vector<Cover> coverOf(const Result& result) const
    {
        std::vector<Cover> cover(m_classes.size() + 1);
        for (const Answer& answer : result.answers) {
            Cover& part = isUnsure(answer) ? cover.back() : cover[answer.prediction.label];
            part.share += shareOfPhoto(answer.box, result.facts.size);
            ++part.tiles;
        }
        return cover;
    }

    [[nodiscard]] Json coverJson(const Result& result) const
    {
        const std::vector<Cover> cover = coverOf(result);
        Json species = Json::object();
        for (std::size_t label = 0; label < m_classes.size(); ++label)
            if (cover[label].tiles > 0)
                species[m_classes[label]] = cover[label].share;
        return {{"file", result.file.string()}, {"species", species}, {"unsure", cover.back().share}};
    }

    [[nodiscard]] std::string coverLines(const Result& result) const
    {
        std::string lines;
        for (std::size_t label = 0; const Cover& part : coverOf(result)) {
            if (part.tiles > 0)
                lines += tableLine({label < m_classes.size() ? m_classes[label] : "unsure", percent(part.share),
                                    std::to_string(part.tiles), result.file},
                                   m_widths);
            ++label;
        }
        return lines;
    }

    [[nodiscard]] std::string heading() const
    {
        if (m_format == Format::Json)
            return fmt::format("{{\"classes\": {}, \"results\": [\n", jsonText(m_classes));
        if (m_format == Format::Table)
            return rowOf({"Species", m_tiled ? "Cover" : "Confidence", m_tiled ? "Tiles" : "", "File"}, "Box");
        Cells keys;
        for (const Json blank = toJson({}, {}); const auto& member : blank.items())
            keys.push_back(member.key());
        return csvLine(keys);
    }

    [[nodiscard]] std::string line(const Result& result, const Answer& answer) const
    {
        if (m_format == Format::Table)
            return rowOf({m_classes[answer.prediction.label], percent(answer.prediction.confidence),
                          isUnsure(answer) ? "unsure" : "", result.file},
                         fmt::format("{},{} {}x{}", answer.box.x, answer.box.y, answer.box.width, answer.box.height));
        const Json object = toJson(result, answer);
        if (m_format == Format::Json)
            return jsonText(object);
        Cells cells;
        for (const Json& value : object)
            cells.push_back(cellText(value));
        cells[0] = csvSafePath(cells[0]);
        return csvLine(cells);
    }

    Format m_format;
    std::vector<std::string> m_classes;
    bool m_tiled;
    bool m_finding;
    std::vector<int> m_widths = {7, -10, -6, 0};
    std::size_t m_done = 0;
    std::size_t m_lines = 0;
    std::size_t m_failed = 0;
    std::size_t m_large = 0;
    std::string m_cover;
    std::vector<std::string> m_bare;
    std::vector<Failure> m_failures;
};

} // namespace

int classify(const Options& options)
{
    // Overlays are an export, and so need a project.
    std::optional<QTemporaryDir> scratch;
    std::filesystem::path file = options.project;
    if (file.empty() && !options.overlay.empty())
        file = scratch.emplace().filePath("overlay.weedscope").toStdString();

    ClassifyJob job({options.choice(), {options.paths.begin(), options.paths.end()}, file});
    Printer printer(options.format, job.classifier().run());
    RunId run = 0;
    Paths toMask;
    try {
        ProgressBar progress("Classifying", ProgressBar::isShown() ? job.count() : 0);
        run = job.run([&](const Outcomes& outcomes) {
            printer.add(outcomes);
            if (!options.masks.empty())
                std::ranges::transform(outcomes.results, std::back_inserter(toMask), &Result::file);
            progress.advance(outcomes.size());
        });
    } catch (const Error& error) {
        printer.breakOff(error.what());
        throw;
    }
    int code = printer.finish();
    // After the run, which would otherwise take masks in its own folders for photos.
    if (!toMask.empty()) {
        const std::vector<Failure> failures = writeMasks(toMask, parseFinder(options.finder), options.masks);
        std::ranges::for_each(failures, report);
        code = failures.empty() ? code : SomeFailed;
    }
    std::ranges::for_each(job.cautions(), message);
    if (options.overlay.empty() || code == NothingDone)
        return code;
    const int overlayCode = console::run([&] {
        const Project project(file);
        return runExport(project, Survey(project, {run}), {"overlays", options.overlay}).failures.empty() ? AllDone
                                                                                                          : SomeFailed;
    });
    return overlayCode == AllDone ? code : SomeFailed;
}

} // namespace weedscope::commands
