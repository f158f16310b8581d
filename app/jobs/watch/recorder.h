#pragma once

#include "app/jobs/watch/keeper.h"
#include "app/jobs/watch/side_work.h"
#include "storage/project/frame_store.h"

namespace weedscope {

/// Records a watch's detections into a project, with their frames.
class Recorder {
public:
    /// Throws FileError if the project cannot be had.
    Recorder(const ui::WatchRequest& request, Run run, const ui::WatchListener& listener);

    /// A feed's frames come in order. It waits for the disk only where no frame is live.
    void add(const ui::SharedFrame& frame);
    void finish();
    [[nodiscard]] ui::RecordingStatus status() const;

private:
    [[nodiscard]] Keeper::Store storing(bool mayWait);
    void write(const ui::WatchedFrame& frame);

    const ui::WatchListener& m_listener;
    std::vector<SourceAddress> m_sources;
    bool m_isLive;
    Run m_run;
    FrameStore m_store;
    std::int64_t m_limitBytes;
    mutable std::mutex m_keepersMutex;
    std::vector<Keeper> m_keepers;
    mutable std::mutex m_statusMutex;
    ui::RecordingStatus m_status;
    /// Last, since its thread uses the rest.
    SideWork m_work;
};

} // namespace weedscope
