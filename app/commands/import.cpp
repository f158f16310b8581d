#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "app/jobs/classify_job.h"
#include "engine/core/times.h"
#include "storage/gis/gis.h"
#include "storage/survey/geotagging.h"
#include "storage/survey/labelling.h"
#include "storage/survey/relinking.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

// The steps after the photos fail each by itself, since the photos are stored by then.
class Import {
public:
    explicit Import(const Options& options) : m_options(options) {}

    int run()
    {
        addPhotos({m_options.paths.begin(), m_options.paths.end()});
        step(m_options.labels, &Import::addLabels);
        step(m_options.track, &Import::addTrack);
        if (m_options.map.boundary)
            addLayer(*m_options.map.boundary, &MapSettings::boundary);
        if (m_options.map.backdrop)
            addLayer(*m_options.map.backdrop, &MapSettings::backdrop);
        std::string sentence = fmt::format("Photos: {} added, {} there already.", m_added, m_known);
        if (!m_options.labels.empty())
            sentence += fmt::format(" Labelled: {}.", m_labelled);
        if (!m_options.track.empty())
            sentence += fmt::format(" Placed on the track: {}.", m_placed);
        printOutcome(m_options.format,
                     {{"added", m_added}, {"known", m_known}, {"labelled", m_labelled}, {"placed", m_placed}},
                     m_failures, sentence);
        return exitCodeFor(m_added + m_known + m_labelled + m_placed + m_layers, m_failures.size());
    }

private:
    void fail(const Failure& failure) { report(m_failures.emplace_back(failure)); }

    void attempt(const std::string& file, const std::function<void()>& work)
    {
        try {
            work();
        } catch (const FileError& error) {
            fail({error.file(), error.reason()});
        } catch (const Error& error) {
            fail({file, error.what()});
        }
    }

    void step(const std::string& file, void (Import::*work)())
    {
        if (!file.empty())
            attempt(file, [&] { (this->*work)(); });
    }

    void addPhotos(const Paths& paths)
    {
        if (paths.empty())
            return;
        ClassifyJob job({m_options.choice(), paths, m_options.project, ui::RunRequest::Skip::Known});
        ProgressBar progress("Importing", ProgressBar::isShown() ? job.count() : 0);
        job.run([&](const Outcomes& outcomes) {
            m_added += outcomes.results.size();
            for (const Failure& failure : outcomes.failures)
                fail(failure);
            progress.advance(outcomes.size());
        });
        m_known += job.skipped();
        std::ranges::for_each(job.cautions(), message);
        if ((m_options.tileSide > 0 || !m_options.finder.empty()) && job.skipped() > 0)
            message(fmt::format(
                "photos that were there already are left as they are; 'weedscope classify {} --project' cuts them anew",
                m_options.finder.empty() ? "--tile" : "--find"));
        if (m_added + m_known + m_failures.size() == 0)
            message("found no JPEG, PNG, TIFF, WebP, BMP or HEIC files there");
    }

    void addLabels()
    {
        const Survey before = isThere(m_options.project) ? Survey(Project(m_options.project)) : Survey();
        const LabelledPhotos labels = readLabelsFor(before, m_options.labels, m_options.images);
        addPhotos(photosToAdd(before, labels));
        const Project project(m_options.project);
        const Labelled labelled = storeLabels(project, Survey(project), labels);
        m_labelled = labelled.photos;
        for (const Failure& failure : labelled.failures)
            fail(failure);
        std::ranges::for_each(labelled.messages, message);
    }

    void addTrack()
    {
        const Project project(m_options.project);
        const Survey survey(project);
        const Track track(gis().readTrack(m_options.track));
        if (!m_options.utcOffset && needsUtcOffset(survey)) {
            const std::optional<int> likeliest = likeliestUtcOffset(survey, track);
            throw Error("the track is in UTC, and the photos do not say their time zone; give it with --utc-offset" +
                        (likeliest ? "=" + utcOffsetText(*likeliest) + ", say, which puts most of them on the track"
                                   : ", though no zone puts any of them on this track"));
        }
        const Geotagged tagged = geotag(project, survey, track, m_options.utcOffset.value_or(0));
        m_placed = tagged.placed;
        if (tagged.offTrack + tagged.withoutTime > 0)
            message(
                fmt::format("still without a position: {} taken while the track was not recording, and {} with no time",
                            tagged.offTrack, tagged.withoutTime));
    }

    void addLayer(const std::string& file, std::filesystem::path MapSettings::* layer)
    {
        attempt(file, [&] {
            const Project project(m_options.project);
            const Survey survey(project);
            MapSettings alone;
            alone.*layer = file;
            ui::loadGround(alone);
            MapSettings settings = mapSettingsOf(project, survey);
            settings.*layer = file;
            edit(project, [&] { storeMapSettings(project, survey, settings); });
            ++m_layers;
        });
    }

    const Options& m_options;
    std::size_t m_added = 0;
    std::size_t m_known = 0;
    std::size_t m_labelled = 0;
    std::size_t m_placed = 0;
    std::size_t m_layers = 0;
    std::vector<Failure> m_failures;
};

} // namespace

int importPhotos(const Options& options)
{
    if (options.paths.empty() && options.labels.empty() && options.track.empty() && !options.map.boundary &&
        !options.map.backdrop)
        throw Error("there is nothing to import; name photos, or give --labels, --track, --boundary or --backdrop");
    return Import(options).run();
}

int relink(const Options& options)
{
    Relinked relinked;
    withProgress("Relinking", [&](const Progress& progress) {
        relinked = weedscope::relink(Project(options.project), options.paths[0], progress);
    });
    std::ranges::for_each(relinked.stillMissing, report);
    printOutcome(options.format, {{"found", relinked.found}}, relinked.stillMissing,
                 fmt::format("Photos: {} found, {} still missing.", relinked.found, relinked.stillMissing.size()));
    return relinked.stillMissing.empty() ? AllDone : exitCodeFor(relinked.found, relinked.stillMissing.size());
}

} // namespace weedscope::commands
