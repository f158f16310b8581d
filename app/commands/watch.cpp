#include "app/commands/watch.h"

#include "app/commands/interruption.h"
#include "app/commands/painting.h"
#include "app/commands/spray_options.h"
#include "app/commands/survey_options.h"
#include "app/commands/watch_output.h"
#include "app/console/console.h"
#include "app/jobs/watch/watch_job.h"
#include "engine/core/error.h"

#include <fmt/core.h>

#include <csignal>

namespace weedscope::commands {
namespace {

using namespace console;
using Files = ui::WatchRequest::Files;

constexpr double longestSeconds = 365.0 * 24 * 3600;

/// Returns how many could not be used.
std::size_t addSources(const std::vector<std::string>& addresses, ui::WatchRequest& request)
{
    for (const std::string& address : addresses) {
        try {
            request.sources.emplace_back(address);
        } catch (const Error& error) {
            // The lanes are numbered camera after camera, so the rest would spray in the wrong places.
            if (request.outputs.spray.isOn())
                throw;
            message(error.what());
        }
    }
    return addresses.size() - request.sources.size();
}

std::size_t failuresIn(const ui::WatchStatus& status, const ui::WatchRequest& request)
{
    std::size_t failures = 0;
    for (std::size_t index = 0; const auto& [source, recent, whole] : status.feeds) {
        // A camera or a stream spoils a frame now and then.
        const SourceKind kind = request.sources[index++].kind();
        const bool isDamaged = source.damaged > 0 && (kind == SourceKind::File || kind == SourceKind::Folder);
        if (whole.frames == 0 || isDamaged || source.state == SourceState::Failed)
            ++failures;
    }
    if (status.recording && !status.recording->stopped.empty() && !status.recording->atLimit)
        ++failures;
    if ((status.video && !status.video->stopped.empty()) || (status.spray && status.spray->counts.undelivered > 0))
        ++failures;
    return failures;
}

} // namespace

void addWatchOptions(CLI::App& command, ui::WatchRequest& request)
{
    ui::WatchOutputs& outputs = request.outputs;
    command.add_option("--seconds", request.seconds, "Stop after this long (default: at the files' end, or Ctrl+C)")
        ->check(between(0.001, longestSeconds))
        ->option_text("S");
    command.add_option("--threshold", request.unsureBelow, "Unsure below this confidence (default: 0.5)")
        ->check(between(0, 1))
        ->option_text("0..1");
    command.add_option("--meter", request.meter, "A power meter of 'weedscope devices' (default: the engine's own)")
        ->option_text("ID");

    CLI::Option* whole = command.add_flag_callback(
        "--whole", [&request] { request.files = Files::Analyse; },
        "Analyse every frame of video files, as fast as the machine goes");
    CLI::Option* every = command.add_option("--every", request.every, "The same, for every Nth frame")
                             ->check(CLI::Range(1, ui::mostFramesPassedOver))
                             ->each([&request](const std::string& /*count*/) { request.files = Files::Analyse; })
                             ->option_text("N");
    CLI::Option* loop =
        command.add_flag_callback(
                   "--loop", [&request] { request.files = Files::Repeat; }, "Play files over and over")
            ->excludes(whole, every);
    const auto setSize = [&request](const std::pair<int, int>& size) {
        request.cameraSize = {size.first, size.second};
    };
    CLI::Option* size =
        command.add_option_function<std::pair<int, int>>("--camera-size", setSize, "Take the camera's nearest mode")
            ->delimiter('x')
            ->check(CLI::Range(1, 16384))
            ->option_text("WxH");
    CLI::Option* rate =
        command.add_option("--camera-rate", request.cameraFramesPerSecond, "The same, in frames a second")
            ->check(between(1, 1000))
            ->option_text("FPS");
    CLI::Option* positions = command
                                 .add_option("--positions", outputs.positions,
                                             "gpsd, gpsd://HOST[:PORT], or NMEA from tcp://HOST:PORT, a serial "
                                             "DEVICE[@BAUD] or a log")
                                 ->option_text("SOURCE");
    for (CLI::Option* option : {whole, every, loop, size, rate, positions})
        option->group("Sources");

    command.get_option("--project")
        ->description("Record the detections and their frames in this project, which is made if it is new")
        ->group("Recording");
    command
        .add_option("--disk-limit", outputs.diskLimitMegabytes,
                    fmt::format("Stop recording when the project's frames take this much (default: {})",
                                ui::usualDiskLimitMegabytes))
        ->check(CLI::Range(1, ui::largestDiskLimitMegabytes))
        ->needs("--project")
        ->option_text("MB")
        ->group("Recording");
    command.add_option("--save-video", outputs.video, "Save the annotated video, as a new .mp4 or .mkv file")
        ->option_text("FILE")
        ->group("Recording");
    addSprayOptions(command, outputs.spray);
}

int watchSources(const Options& options, ui::WatchRequest request)
{
    request.choice = options.choice();
    request.outputs.project = options.project;
    const std::size_t unusable = addSources(options.paths, request);
    if (request.sources.empty())
        return NothingDone;
    std::optional<Painting> painting;
    if (!request.outputs.video.empty())
        painting.emplace();

    std::mutex printing;
    std::optional<FrameLines> lines;
    std::optional<ProgressBar> progress;
    ui::WatchStatus last;
    const ui::WatchListener listener{[&](const Run& run) {
                                         print(lines.emplace(options.format, request, run.classes).heading());
                                         if (request.files == Files::Analyse)
                                             progress.emplace("Analysing", 0);
                                     },
                                     [&](const ui::SharedFrame& frame) {
                                         const std::string text = lines->textOf(*frame);
                                         const std::scoped_lock lock(printing);
                                         print(text);
                                     },
                                     [&](const ui::WatchStatus& status) {
                                         last = status;
                                         if (const auto [done, total] = status.progress(request.every); progress)
                                             progress->show(done, total);
                                     },
                                     message};
    // When the reader of the results leaves, the recording and the video must still be finished.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    const Interruption interruption;
    const int code = run([&] {
        watch(request, listener, interruption.stop());
        return AllDone;
    });
    progress.reset();
    if (lines)
        std::ranges::for_each(lines->summaryOf(last), message);
    return exitCodeFor(last.whole.frames, unusable + failuresIn(last, request) + (code == AllDone ? 0 : 1));
}

} // namespace weedscope::commands
