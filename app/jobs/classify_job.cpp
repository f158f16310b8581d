#include "app/jobs/classify_job.h"

#include <fmt/core.h>

namespace weedscope {
namespace {

using Skip = ui::RunRequest::Skip;

Classifier classifierFor(const ui::RunRequest& request)
{
    if (request.continued == 0)
        return Classifier(request.choice);
    const std::vector<StoredRun> runs = runsOf(Project(request.project));
    const auto stored = std::ranges::find(runs, request.continued, &StoredRun::id);
    if (stored == runs.end())
        throw FileError(request.project, "the run to continue is not there");
    return Classifier::again(stored->run, request.choice.engine, request.choice.options);
}

} // namespace

ClassifyJob::ClassifyJob(ui::RunRequest request) : m_request(std::move(request)), m_classifier(classifierFor(m_request))
{
    if (m_request.skip != Skip::None && isThere(m_request.project))
        m_known = knownPhotos(Project(m_request.project));
}

bool ClassifyJob::skips(const std::filesystem::path& file) const
{
    const auto found = m_known.empty() ? m_known.end() : m_known.find(settledPath(file));
    if (found == m_known.end())
        return false;
    const KnownPhoto& known = found->second;
    if (known.removed)
        return m_request.skip != Skip::Known || std::ranges::find(m_request.paths, file) == m_request.paths.end();
    if (known.tiled && m_request.skip == Skip::RemovedOrTiled)
        return true;
    return (m_request.skip == Skip::Known || (m_request.continued != 0 && known.latestRun >= m_request.continued)) &&
           known.stamp == stampOf(file);
}

PhotoSource ClassifyJob::photos()
{
    m_skipped = 0;
    return [this, finder = PhotoFinder(m_request.paths)]() mutable {
        std::optional<FoundPhoto> found = finder.next();
        for (; found && std::holds_alternative<std::filesystem::path>(*found) &&
               skips(std::get<std::filesystem::path>(*found));
             found = finder.next())
            ++m_skipped;
        return found;
    };
}

std::size_t ClassifyJob::count(const std::stop_token& stop)
{
    std::size_t total = 0;
    for (const PhotoSource next = photos(); !stop.stop_requested() && next();)
        ++total;
    return total;
}

RunId ClassifyJob::runIn(const Project& project) const
{
    // A run has one engine, so another finishes its work as a new one.
    for (const StoredRun& stored : m_request.continued != 0 ? runsOf(project) : std::vector<StoredRun>()) {
        if (stored.id == m_request.continued && stored.run.engineName == m_classifier.run().engineName)
            return stored.id;
    }
    const RunId run = startRun(project, m_classifier.run(), m_request.paths, m_request.skip == Skip::Known);
    if (m_request.continued != 0)
        finishRun(project, m_request.continued);
    return run;
}

RunId ClassifyJob::run(const OutcomeSink& sink, const std::stop_token& stop)
{
    if (m_request.project.empty()) {
        m_classifier.classify(photos(), sink, stop);
        m_cautions = m_classifier.takeCautions();
        return 0;
    }
    const Project project(m_request.project, Project::Mode::CreateIfNew);
    const RunId run = runIn(project);
    const std::int64_t replacedBefore = replacedPhotos(project);
    const auto storeThenShow = [&](Outcomes& outcomes) {
        outcomes.stored = record(project, run, outcomes);
        sink(outcomes);
    };
    m_classifier.classify(photos(), storeThenShow, stop);
    if (!stop.stop_requested())
        finishRun(project, run);
    m_cautions = m_classifier.takeCautions();
    if (const std::int64_t replaced = replacedPhotos(project) - replacedBefore; replaced > 0)
        m_cautions.push_back(
            fmt::format("photos whose files now hold other pictures: {}; their results and reviews are kept, "
                        "and return when you import or relink the originals",
                        replaced));
    return run;
}

} // namespace weedscope
