#include "engine/core/device_thread.h"
#include "engine/video/feeding.h"
#include "engine/video/v4l2.h"
#include "tests/video/frames.h"

#include <cstring>
#include <set>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::video;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

constexpr Rgb green{40, 170, 60};

/// What a test can do to a camera. Its modes are those of a common USB webcam.
struct Hardware {
    std::string name = "Webcam";
    std::string bus = "usb-1";
    std::uint32_t abilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    std::vector<CameraMode> modes = {
        {V4L2_PIX_FMT_YUYV, {640, 480}, {1, 30}},    {V4L2_PIX_FMT_YUYV, {1920, 1080}, {1, 5}},
        {V4L2_PIX_FMT_MJPEG, {640, 480}, {1, 30}},   {V4L2_PIX_FMT_MJPEG, {1280, 720}, {1, 60}},
        {V4L2_PIX_FMT_MJPEG, {1920, 1080}, {1, 30}}, {V4L2_PIX_FMT_MJPEG, {3840, 2160}, {1, 5}},
        {V4L2_PIX_FMT_H264, {3840, 2160}, {1, 30}}};
    std::atomic<bool> plugged = true;
    std::atomic<bool> busy = false;
    std::atomic<bool> frozen = false;
    std::atomic<bool> garbling = false;
};

/// Answers as the kernel's documentation says a driver does, and refuses calls that are out of order.
class FakeNode : public V4l2Node {
public:
    explicit FakeNode(const Hardware& hardware) : m_hardware(hardware) {}

    int control(unsigned long request, void* argument) override
    {
        if (!m_hardware.plugged)
            return ENODEV;
        switch (request) {
        case VIDIOC_QUERYCAP:
            return describe(*static_cast<v4l2_capability*>(argument));
        case VIDIOC_ENUM_FMT:
            return listFormat(*static_cast<v4l2_fmtdesc*>(argument));
        case VIDIOC_ENUM_FRAMESIZES:
            return listSize(*static_cast<v4l2_frmsizeenum*>(argument));
        case VIDIOC_ENUM_FRAMEINTERVALS:
            return listInterval(*static_cast<v4l2_frmivalenum*>(argument));
        case VIDIOC_S_FMT:
            return m_hardware.busy ? EBUSY : setFormat(static_cast<v4l2_format*>(argument)->fmt.pix);
        case VIDIOC_S_PARM:
            return 0;
        case VIDIOC_REQBUFS:
            static_cast<v4l2_requestbuffers*>(argument)->count = 2;
            return m_frame.empty() ? EINVAL : 0;
        case VIDIOC_QUERYBUF:
            static_cast<v4l2_buffer*>(argument)->length = m_frame.size();
            return static_cast<v4l2_buffer*>(argument)->index < 2 ? 0 : EINVAL;
        case VIDIOC_QBUF:
            return m_queued.insert(static_cast<v4l2_buffer*>(argument)->index).second ? 0 : EINVAL;
        case VIDIOC_STREAMON:
            m_streaming = true;
            return 0;
        case VIDIOC_DQBUF:
            return m_streaming ? fill(*static_cast<v4l2_buffer*>(argument)) : EINVAL;
        default:
            return ENOTTY;
        }
    }

    const char* map(const v4l2_buffer& /*buffer*/) override { return m_frame.data(); }

    void wait(std::chrono::milliseconds /*limit*/) override
    {
        std::this_thread::sleep_for(5ms);
        m_exposed = !m_hardware.frozen;
    }

private:
    int describe(v4l2_capability& ability) const
    {
        std::ranges::copy(m_hardware.name, ability.card);
        std::ranges::copy(m_hardware.bus, ability.bus_info);
        ability.capabilities = V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE;
        ability.device_caps = m_hardware.abilities;
        return 0;
    }

    int listFormat(v4l2_fmtdesc& question) const
    {
        std::set<std::uint32_t> formats;
        for (const CameraMode& mode : m_hardware.modes)
            formats.insert(mode.format);
        if (question.index >= formats.size())
            return EINVAL;
        question.pixelformat = *std::next(formats.begin(), question.index);
        return 0;
    }

    int listSize(v4l2_frmsizeenum& question) const
    {
        std::uint32_t index = 0;
        for (const CameraMode& mode : m_hardware.modes)
            if (mode.format == question.pixel_format && index++ == question.index) {
                question.type = V4L2_FRMSIZE_TYPE_DISCRETE;
                question.discrete = {std::uint32_t(mode.size.width), std::uint32_t(mode.size.height)};
                return 0;
            }
        return EINVAL;
    }

    int listInterval(v4l2_frmivalenum& question) const
    {
        for (const CameraMode& mode : m_hardware.modes)
            if (mode.format == question.pixel_format && mode.size.width == int(question.width) && question.index == 0) {
                question.type = V4L2_FRMIVAL_TYPE_DISCRETE;
                question.discrete = mode.interval;
                return 0;
            }
        return EINVAL;
    }

    /// Whatever size is asked for, it gives 32 x 16, with padded rows.
    int setFormat(v4l2_pix_format& format)
    {
        format.width = 32;
        format.height = 16;
        format.bytesperline = 80;
        if (format.pixelformat == V4L2_PIX_FMT_MJPEG)
            m_frame = imaging::encodeJpeg(plainImage({32, 16}, green));
        else
            for (int pair = 0; pair < 20 * 16; ++pair)
                m_frame += pair % 20 < 16 ? std::string{118, 99, 118, 79} : "none";
        return 0;
    }

    int fill(v4l2_buffer& buffer)
    {
        if (m_queued.empty() || !std::exchange(m_exposed, false))
            return EAGAIN;
        buffer.index = m_queued.extract(m_queued.begin()).value();
        buffer.bytesused = m_hardware.garbling ? 9 : m_frame.size();
        return 0;
    }

    const Hardware& m_hardware;
    std::string m_frame;
    std::set<std::uint32_t> m_queued;
    bool m_streaming = false;
    bool m_exposed = false;
};

/// Each node is a file that holds the index of its hardware.
struct Machine {
    Scratch folder;
    std::array<Hardware, 4> hardware;
    V4l2 system{folder.path(), [this](const fs::path& node) {
                    return std::make_unique<FakeNode>(hardware.at(std::stoi(readFile(node, mebibyte))));
                }};
};

} // namespace

class TestCameras : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyCaptureNodesAreListedByTheirSteadiestId()
    {
        Machine machine;
        machine.hardware[1].abilities = V4L2_CAP_META_CAPTURE;
        machine.hardware[2].bus = "usb-2";
        machine.hardware[3].name = "Other";
        machine.hardware[3].bus = "usb-3";
        const auto link = [&](const std::string& name, const std::string& node) {
            fs::create_symlink("../../" + node, machine.folder.path("v4l/" + name));
            return machine.folder.path("v4l/" + name).string();
        };
        for (const auto& [node, index] : {std::pair("video0", "0"), {"video1", "1"}, {"video2", "2"}, {"video10", "3"}})
            machine.folder.write(node, index);
        link("by-id/webcam", "video2");
        const std::string twin = link("by-path/usb-2", "video2");
        link("by-path/usb-3", "video10");
        const std::string other = link("by-id/other", "video10");

        const std::vector<CameraListing> expected = {{"v4l2:usb-1#0", "Webcam", machine.folder.path("video0")},
                                                     {twin, "Webcam", machine.folder.path("video2")},
                                                     {other, "Other", machine.folder.path("video10")}};
        QVERIFY(listCameras(machine.system) == expected);
        VERIFY_CONTAINS(errorOf([&] { openCaptureNode(machine.system, machine.folder.path("video1")); }),
                        "does not capture video");
    }

    void theModeIsTheLargestThatIsFastEnough()
    {
        const Hardware hardware;
        FakeNode node(hardware);
        const auto chosen = [&node](Size size, double rate) {
            const CameraMode mode = bestMode(node, {.cameraSize = size, .cameraFramesPerSecond = rate});
            return mode.format == V4L2_PIX_FMT_MJPEG ? mode.size.width : -mode.size.width;
        };
        QCOMPARE(chosen({}, 0), 1920);
        QCOMPARE(chosen({}, 60), 1280);
        QCOMPARE(chosen({600, 400}, 0), 640);
        QCOMPARE(chosen({3840, 2160}, 30), 3840);
        QCOMPARE(chosen({1920, 1080}, 5), -1920);
    }

    void aCameraIsFollowedThroughEveryMishap_data()
    {
        QTest::addColumn<std::uint32_t>("format");
        QTest::newRow("MJPEG") << V4L2_PIX_FMT_MJPEG;
        QTest::newRow("YUYV") << V4L2_PIX_FMT_YUYV;
    }
    void aCameraIsFollowedThroughEveryMishap()
    {
        QFETCH(std::uint32_t, format);
        Machine machine;
        Hardware& camera = machine.hardware[0];
        camera.modes = {{format, {640, 480}, {1, 30}}};
        camera.busy = true;
        machine.folder.write("video0", "0");
        const SourceOptions options{.stalledAfter = 50ms, .lostAfter = 1h};
        FrameSlot slot(options);
        const std::jthread thread([&](const std::stop_token& stop) {
            feedLive(
                [&](Waiting waiting) {
                    return openCamera(machine.system, "v4l2:usb-1#0", options, std::move(waiting));
                },
                {slot, options, stop});
        });
        const auto says = [&slot](const char* reason) {
            return eventually([&] { return slot.status().reason == reason; });
        };

        QVERIFY(says("another program is using the camera"));
        camera.busy = false;
        QVERIFY(eventually([&] { return slot.status().dropped >= 5; }));
        const Frame frame = *slot.take();
        QVERIFY(frame.number >= 5);
        QCOMPARE(frame.picture->size(), (Size{32, 16}));
        QVERIFY(distance(frame.picture->rgb({32, 16}), green) <= 4);
        QCOMPARE(slot.status().framesPerSecond, 30);

        camera.garbling = true;
        QVERIFY(eventually([&] { return slot.status().damaged > 2; }));
        camera.garbling = false;
        camera.frozen = true;
        QVERIFY(says("frames have stopped coming"));
        camera.frozen = false;
        QVERIFY(says(""));

        camera.plugged = false;
        QVERIFY(says("the camera is not plugged in"));
        fs::rename(machine.folder.path("video0"), machine.folder.path("video4"));
        camera.plugged = true;
        QVERIFY(says(""));
        QCOMPARE(slot.status().reconnections, 1);
    }

    void theRealSystemSaysWhatIsWrong()
    {
        for (const auto& [address, reason] :
             {std::pair("/dev/v4l/by-id/no-such-camera", "the camera is not plugged in"),
              {"/dev/null", "this device does not capture video"}}) {
            const FrameSource source{SourceAddress(address)};
            QVERIFY(reaches(source, SourceState::Lost));
            QCOMPARE(source.status().reason, reason);
        }
        VERIFY_CONTAINS(errorOf([] { FrameSource(SourceAddress("/dev/null"), {.whole = true}); }),
                        "cannot be read whole");
    }

    void aThreadThatIsStuckIsLeftBehind()
    {
        std::promise<void> release;
        std::optional<DeviceThread> thread;
        thread.emplace(
            [stuck = release.get_future().share()](const std::stop_token& /*stop*/) { stuck.wait_for(100s); });
        const auto start = std::chrono::steady_clock::now();
        thread.reset();
        QVERIFY(std::chrono::steady_clock::now() - start < 50s);
    }
};

QTEST_GUILESS_MAIN(TestCameras)
#include "tst_cameras.moc"
