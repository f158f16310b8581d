#include "ui/session/runner.h"

#include "storage/project/runs.h"
#include "storage/survey/cover.h"
#include "ui/session/paths.h"

#include <QElapsedTimer>

#include <map>
#include <ranges>

namespace weedscope::ui {

namespace fs = std::filesystem;
using Skip = RunRequest::Skip;

namespace {

std::string projectNameFor(const fs::path& firstPath)
{
    std::error_code absent;
    const fs::path folder = settledPath(fs::is_directory(firstPath, absent) ? firstPath / "" : firstPath).parent_path();
    return folder.has_filename() ? folder.filename().string() : "photos";
}

} // namespace

Runner::Runner(Session& session, const Jobs& jobs, fs::path projectFolder)
    : m_session(session)
    , m_jobs(jobs)
    , m_projectFolder(std::move(projectFolder))
{
    connect(&session, &Session::closing, this, [this] {
        m_waiting.clear();
        m_paused.clear();
        m_pausedThen = {};
        m_lane.abandon();
    });
    connect(&m_lane, &Lane::failed, &session, &Session::failed);
    connect(&m_lane, &Lane::busyChanged, this, [this] {
        m_session.setWriting(this, isRunning());
        startNext();
    });
}

const StoredRun* Runner::interrupted() const
{
    const auto runs = std::views::reverse(m_session.survey().runs());
    const auto last = std::ranges::find_if(runs, [](const StoredRun& run) { return !run.finished || !run.onlyNew; });
    return isRunning() || last == runs.end() || last->finished ? nullptr : &*last;
}

fs::path Runner::unusedProjectFile(const std::string& name) const
{
    fs::path file = m_projectFolder / (name + projectExtension);
    for (int number = 2; isThere(file); ++number)
        file.replace_filename(name + " " + std::to_string(number) + projectExtension);
    return file;
}

void Runner::add(const Paths& paths, const RunChoice& choice, std::function<void()> then)
{
    queue({choice, paths, {}, Skip::Known}, std::move(then));
}

void Runner::classifyOnly(const Paths& paths, const RunChoice& choice)
{
    queue({choice, paths, {}, Skip::Removed});
}

void Runner::classifyAll(const RunChoice& choice, bool keepTiles)
{
    m_session.attempt([&] {
        // What has been relinked is still listed where it was.
        Paths sources = sourcesOf(*m_session.project());
        std::erase_if(sources, std::not_fn(isThere));
        if (sources.empty())
            throw Error(
                tr("None of the project's photos is where it was. Choose File > Relink missing photos.").toStdString());
        const Survey survey = keepTiles ? Survey(*m_session.project()) : Survey();
        std::map<std::pair<int, std::string>, Paths> tiled;
        for (const SurveyPhoto& photo : survey.photos()) {
            if (wasCut(survey, photo)) {
                const RunChoice& before = survey.run(photo.run).run.choice;
                tiled[{before.tileSide, before.finder}].emplace_back(photo.file);
            }
        }
        queue({choice, sources, {}, keepTiles ? Skip::RemovedOrTiled : Skip::Removed});
        for (const auto& [way, photos] : tiled) {
            RunChoice cutting = choice;
            std::tie(cutting.tileSide, cutting.finder) = way;
            classifyOnly(photos, cutting);
        }
    });
}

void Runner::continueRun(const std::string& engine)
{
    if (const StoredRun* stored = interrupted()) {
        RunChoice choice = stored->run.choice;
        choice.engine = engine;
        const Skip again = choice.tileSide > 0 || !choice.finder.empty() ? Skip::Removed : Skip::RemovedOrTiled;
        m_session.attempt([&] {
            queue({choice,
                   sourcesOf(*m_session.project(), stored->id),
                   {},
                   stored->onlyNew ? Skip::Known : again,
                   stored->id},
                  std::exchange(m_pausedThen, {}));
            std::ranges::move(std::exchange(m_paused, {}), std::back_inserter(m_waiting));
        });
    }
}

void Runner::cancel()
{
    std::ranges::move(std::exchange(m_waiting, {}), std::back_inserter(m_paused));
    m_lane.cancel();
}

void Runner::queue(RunRequest request, std::function<void()> then)
{
    if (!request.paths.empty())
        m_waiting.push_back({std::move(request), std::move(then)});
    startNext();
}

void Runner::startNext()
{
    if (isRunning() || m_waiting.empty())
        return;
    Waiting run = std::move(m_waiting.front());
    m_waiting.pop_front();
    run.request.project = m_session.project() != nullptr ? m_session.file()
                                                         : unusedProjectFile(projectNameFor(run.request.paths.front()));
    m_lane.add(tr("Naming photos"),
               [this, run = std::move(run)](const Progress& progress) { return work(run, progress); });
}

void Runner::started(const fs::path& project)
{
    if (m_session.project() == nullptr && !m_session.attach(project))
        cancel();
    else if (m_session.survey().runPair().shown != 0)
        m_session.showRuns({});
}

Lane::News Runner::work(const Waiting& run, const Progress& progress)
{
    QElapsedTimer timer;
    timer.start();
    QString engine;
    std::size_t total = 0;
    std::size_t done = 0;
    int named = 0;
    const RunListener listener{[&](const Run& begun, std::size_t count) {
                                   engine = toQt(begun.engineName);
                                   total = count;
                                   m_lane.post([this, project = run.request.project] { started(project); });
                               },
                               [&](const Outcomes& outcomes) {
                                   named += static_cast<int>(outcomes.results.size());
                                   progress.report(done += outcomes.size(), total);
                                   m_lane.post([this, photos = outcomes.stored] { m_session.expect(photos); });
                               }};
    const std::vector<std::string> cautions = m_jobs.classify(run.request, listener, progress.stop);

    const bool stopped = progress.stop.stop_requested();
    QString status = tr("Named %Ln photo(s) in %L1 s on %2.", nullptr, named)
                         .arg(static_cast<double>(timer.elapsed()) / 1000, 0, 'f', 1)
                         .arg(engine);
    if (stopped)
        status = engine.isEmpty() ? tr("Cancelled.")
                                  : tr("Stopped after %Ln photo(s). Nothing is lost; press Continue to name the rest.",
                                       nullptr, named);
    else if (named == 0)
        status = tr("There were no new photos to name.");
    return [=, this, then = run.then] {
        m_session.refresh();
        Q_EMIT m_session.noted(status);
        if (!cautions.empty())
            m_session.remark(cautions);
        if (then && stopped)
            m_pausedThen = then;
        else if (then)
            then();
    };
}

} // namespace weedscope::ui
