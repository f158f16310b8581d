#include "app/jobs/watch/recorder.h"

#include "engine/core/error.h"
#include "engine/imaging/tagging.h"

#include <QDateTime>
#include <fmt/core.h>

namespace weedscope {
namespace {

constexpr std::size_t queuedFrames = 24;
constexpr std::int64_t megabyte = 1'000'000;

// Their photos wait on disk, so there is no haste.
bool areAllFolders(const std::vector<SourceAddress>& sources)
{
    return std::ranges::count(sources, SourceKind::Folder, &SourceAddress::kind) == std::ssize(sources);
}

} // namespace

Recorder::Recorder(const ui::WatchRequest& request, Run run, const ui::WatchListener& listener)
    : m_listener(listener)
    , m_sources(request.sources)
    , m_isLive(request.files != ui::WatchRequest::Files::Analyse)
    , m_run(std::move(run))
    , m_store(request.outputs.project, QDateTime::currentDateTime().toString("yyyy-MM-dd_HH-mm-ss").toStdString())
    , m_limitBytes(request.outputs.diskLimitMegabytes * megabyte)
    , m_status{.bytes = m_store.bytes()}
    , m_work(queuedFrames, m_isLive && !areAllFolders(m_sources))
{
    // All that the finder finds is a detection, but a tile or a frame of bare ground is none.
    const BoxKind kind = request.choice.finder.empty() ? BoxKind::Fixed : BoxKind::Found;
    std::vector<bool> wanted;
    wanted.reserve(m_run.classes.size());
    for (const std::string& name : m_run.classes)
        wanted.push_back(kind == BoxKind::Found || m_store.isWeed(name));
    m_keepers.assign(m_sources.size(), Keeper(kind, wanted));
}

void Recorder::add(const ui::SharedFrame& frame)
{
    const std::scoped_lock lock(m_keepersMutex);
    if (m_work.failure().empty())
        m_keepers[frame->feed].add(frame, storing(false));
}

void Recorder::finish()
{
    std::unique_lock lock(m_keepersMutex);
    for (Keeper& keeper : m_keepers)
        if (m_work.failure().empty())
            keeper.flush(storing(true));
    lock.unlock();
    m_work.finish();
}

ui::RecordingStatus Recorder::status() const
{
    const std::scoped_lock lock(m_keepersMutex, m_statusMutex);
    ui::RecordingStatus status = m_status;
    status.stopped = m_work.failure();
    for (const Keeper& keeper : m_keepers)
        status.missed += keeper.missed();
    return status;
}

Keeper::Store Recorder::storing(bool mayWait)
{
    return [this, mayWait](const ui::SharedFrame& frame, std::vector<Answer> answers) {
        // Without the decoded pixels, which may be the larger part of what the queue would hold.
        ui::WatchedFrame kept{frame->feed, frame->frame, frame->size, nullptr, frame->finder, std::move(answers)};
        kept.position = frame->position;
        return m_work.offer([this, kept = std::move(kept)] { write(kept); }, mayWait);
    };
}

void Recorder::write(const ui::WatchedFrame& frame)
{
    Capture capture{.position = frame.position, .camera = m_sources[frame.feed].name()};
    // When a file is analysed says nothing of when it was filmed.
    if (m_isLive) {
        const QDateTime taken = QDateTime::currentDateTime().addMSecs(-qRound64(frame.frame.ageMs()));
        capture.time = taken.toString("yyyy-MM-ddTHH:mm:ss").toStdString();
        capture.utcOffsetSeconds = taken.offsetFromUtc();
    }
    const std::string jpeg = withCapture(frame.frame.picture->jpeg(), capture);
    if (m_store.bytes() + std::ssize(jpeg) > m_limitBytes) {
        const std::scoped_lock lock(m_statusMutex);
        m_status.atLimit = true;
        throw Error(fmt::format("the project's frames have reached the limit of {} MB; nothing was deleted",
                                m_limitBytes / megabyte));
    }
    m_run.choice.finder = frame.finder;
    const std::vector<PhotoId> photos = m_store.add(
        m_run, fmt::format("feed{}-{:06}.jpg", frame.feed + 1, frame.frame.number), jpeg, frame.size, frame.answers);
    if (m_listener.stored)
        m_listener.stored(m_store.project(), photos);
    const std::scoped_lock lock(m_statusMutex);
    ++m_status.frames;
    m_status.detections += std::ssize(frame.answers);
    m_status.bytes = m_store.bytes();
}

} // namespace weedscope
