#include "app/jobs/watch/outputs.h"

#include "app/jobs/watch/recorder.h"
#include "app/jobs/watch/video_saver.h"
#include "engine/core/error.h"
#include "engine/spray/sprayer.h"

namespace weedscope {

Outputs::Outputs(ui::WatchRequest request, Run run, const ui::WatchListener& listener)
    : m_request(std::move(request))
    , m_run(std::move(run))
    , m_listener(listener)
{
    switchTo(std::exchange(m_request.outputs, {}), [](const std::function<void()>& start) { start(); });
}

void Outputs::revise(const ui::WatchOutputs& wanted)
{
    switchTo(wanted, [this](const std::function<void()>& start) {
        try {
            start();
        } catch (const Error& error) {
            m_listener.refused(error.what());
        }
    });
}

template <class Part>
std::shared_ptr<Part> Outputs::replace(std::shared_ptr<Part> Parts::* place, std::shared_ptr<Part> part)
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_parts.*place, std::move(part));
}

// The sprayer goes off before anything slow is done, and the project is made only when all else has started.
void Outputs::switchTo(const ui::WatchOutputs& wanted, const Attempt& attempt)
{
    const ui::WatchOutputs before = std::exchange(m_request.outputs, wanted);
    const auto refuseInAnalysis = [this](const char* reason) {
        if (m_request.files == ui::WatchRequest::Files::Analyse)
            throw Error(reason);
    };
    if (wanted.spray != before.spray) {
        replace(&Parts::sprayer);
        if (wanted.spray.isOn())
            attempt([&] {
                refuseInAnalysis("a file that is analysed whole is not live, so nothing can be sprayed from it");
                if (!wanted.spray.speedKmh && wanted.positions.empty())
                    throw Error("spraying needs the ground speed: enter one, or choose a source of positions");
                replace(&Parts::sprayer, std::make_shared<Sprayer>(wanted.spray, m_run.classes, m_request.unsureBelow));
            });
    }
    if (wanted.positions != before.positions) {
        replace(&Parts::positions);
        if (!wanted.positions.empty())
            attempt([&] {
                refuseInAnalysis("a file that is analysed whole is not live, so a receiver cannot place its frames");
                replace(&Parts::positions, std::make_shared<PositionSource>(wanted.positions));
            });
    }
    if (wanted.video != before.video) {
        if (const auto old = replace(&Parts::video))
            old->finish();
        if (!wanted.video.empty())
            attempt([&] { replace(&Parts::video, std::make_shared<VideoSaver>(m_request, m_run.classes)); });
    }
    if (wanted.project != before.project || wanted.diskLimitMegabytes != before.diskLimitMegabytes) {
        if (const auto old = replace(&Parts::recorder))
            old->finish();
        if (!wanted.project.empty())
            attempt([&] { replace(&Parts::recorder, std::make_shared<Recorder>(m_request, m_run, m_listener)); });
    }
}

Outputs::Parts Outputs::parts() const
{
    const std::scoped_lock lock(m_mutex);
    return m_parts;
}

void Outputs::finish() const
{
    if (m_parts.recorder)
        m_parts.recorder->finish();
    if (m_parts.video)
        m_parts.video->finish();
}

void Outputs::report(ui::WatchStatus& status) const
{
    if (m_parts.positions)
        status.position = m_parts.positions->status();
    if (m_parts.sprayer)
        status.spray = {m_parts.sprayer->counts(), m_parts.sprayer->trouble()};
    if (m_parts.recorder)
        status.recording = m_parts.recorder->status();
    if (m_parts.video)
        status.video = m_parts.video->status();
}

void Outputs::locateAndSpray(ui::WatchedFrame& frame, BoxKind kind, std::span<const NamedBox> boxes) const
{
    const Parts now = parts();
    const std::optional<Fix> fix = now.positions ? now.positions->status().fix : std::nullopt;
    if (fix)
        frame.position = fix->positionAt(frame.frame.arrival);
    if (now.sprayer)
        frame.sprayed =
            now.sprayer->spray({frame.feed, frame.frame.number, frame.size, kind, boxes, frame.followed,
                                frame.frame.ageMs(), fix ? fix->metresPerSecond : std::nullopt, frame.shift});
}

void Outputs::keep(const ui::SharedFrame& frame) const
{
    const Parts now = parts();
    if (now.recorder)
        now.recorder->add(frame);
    if (now.video)
        now.video->add(frame);
}

} // namespace weedscope
