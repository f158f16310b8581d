#pragma once

#include "engine/video/frame_reader.h"
#include "engine/video/frame_slot.h"

// What a source's thread does, until it is stopped. None of these throws.
namespace weedscope::video {

struct Feeding {
    FrameSlot& slot;
    const SourceOptions& options;
    std::stop_token stop;
};

void feedFromFile(const SourceAddress& file, const Feeding& feeding);
/// A camera or a stream, which `open` opens as often as it is lost.
void feedLive(const std::function<std::unique_ptr<FrameReader>(Waiting)>& open, const Feeding& feeding);
void feedFromFolder(const std::filesystem::path& folder, const Feeding& feeding);

/// Calls `attempt` again and again, with a pause between. What it throws is why the source is lost.
void keepTrying(const std::function<void()>& attempt, const Feeding& feeding);

} // namespace weedscope::video
