#include "ui/live/output_panel.h"

#include "ui/plots/drawing.h"
#include "ui/session/need_project.h"
#include "ui/session/paths.h"
#include "ui/spray/spray_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QCheckBox>
#include <QDateTime>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace weedscope::ui {
namespace {

QLabel* remarkLabel(const char* name)
{
    QLabel* label = plainLabel({});
    label->setObjectName(name);
    label->setFont(scaled(label->font(), 0.9));
    label->setAlignment(Qt::AlignTop);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QCheckBox* switchNamed(const char* name, const QString& text, const QString& tip)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setToolTip(tip);
    return box;
}

QString sprayText(const SprayStatus& spray)
{
    const SprayCounts& counts = spray.counts;
    QStringList parts = {OutputPanel::tr("Events: %L1.").arg(counts.events)};
    for (const auto& [count, text] : {std::pair(counts.undelivered, OutputPanel::tr("Undelivered: %L1.")),
                                      {counts.stale, OutputPanel::tr("Stale: %L1.")},
                                      {counts.withoutSpeed, OutputPanel::tr("Without a speed: %L1.")},
                                      {counts.tooLate, OutputPanel::tr("Past the nozzles: %L1.")},
                                      {counts.wrongWay, OutputPanel::tr("Frames moving the wrong way: %L1.")}})
        if (count > 0)
            parts << text.arg(count);
    if (!spray.trouble.empty())
        parts << OutputPanel::tr("Not getting through: %1").arg(toQt(spray.trouble));
    return parts.join(' ');
}

QString fixText(const PositionStatus& status)
{
    if (!status.fix)
        return OutputPanel::tr("No position: %1").arg(toQt(status.reason));
    const Fix& fix = *status.fix;
    const QString place =
        QString("%1, %2").arg(fix.position.latitude, 0, 'f', 6).arg(fix.position.longitude, 0, 'f', 6);
    return fix.metresPerSecond ? OutputPanel::tr("%1 at %L2 km/h")
                                     .arg(place)
                                     .arg(kmhPerMetrePerSecond * *fix.metresPerSecond, 0, 'f', 1)
                               : place;
}

} // namespace

OutputPanel::OutputPanel(Workspace& workspace, const Watcher& watcher, QSettings& settings)
    : m_workspace(workspace)
    , m_watcher(watcher)
    , m_settings(settings)
    , m_record(switchNamed("liveRecord", tr("Re&cord detections"),
                           tr("Keep each plant once, with its frame, to review, map and export like a photo")))
    , m_limit(new QSpinBox)
    , m_recorded(remarkLabel("liveRecorded"))
    , m_video(switchNamed("liveVideo", tr("Save the ann&otated video…"), tr("A file for each feed")))
    , m_saved(remarkLabel("liveSaved"))
    , m_positions(narrowCombo("livePositions", {"", "gpsd"}))
    , m_fix(remarkLabel("liveFix"))
    , m_spray(switchNamed("liveSpray", tr("Send spra&y events…"),
                          tr("It can be switched on while you watch, and goes off when the watch ends or changes")))
    , m_sprayed(remarkLabel("liveSprayed"))
{
    m_limit->setObjectName("liveLimit");
    m_limit->setRange(1, largestDiskLimitMegabytes);
    m_limit->setSingleStep(500);
    m_limit->setSuffix(tr(" MB"));
    m_limit->setKeyboardTracking(false);
    m_limit->setValue(settings.value("live/limit", usualDiskLimitMegabytes).toInt());
    m_limit->setToolTip(tr("Recording stops when the project's frames take this much. Nothing is deleted."));
    m_positions->setEditable(true);
    m_positions->setInsertPolicy(QComboBox::NoInsert);
    m_positions->lineEdit()->setPlaceholderText(tr("None"));
    m_positions->setEditText(settings.value("live/positions").toString());
    m_positions->setToolTip(tr("gpsd or gpsd://HOST:PORT; or NMEA from tcp://HOST:PORT, /dev/ttyUSB0@9600 or a log"));
    m_outputs.diskLimitMegabytes = m_limit->value();
    m_outputs.positions = toPath(m_positions->currentText());

    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    form->addRow(m_record);
    form->addRow(tr("&Disk limit"), m_limit);
    form->addRow(m_recorded);
    form->addRow(tr("&Positions"), m_positions);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_fix, m_video, m_saved, m_spray, m_sprayed})
        form->addRow(widget);

    connect(m_record, &QCheckBox::clicked, this, &OutputPanel::record);
    connect(m_video, &QCheckBox::clicked, this, &OutputPanel::saveVideo);
    connect(m_spray, &QCheckBox::clicked, this, &OutputPanel::spray);
    connect(m_limit, &QSpinBox::valueChanged, this, [this](int megabytes) {
        m_settings.setValue("live/limit", m_outputs.diskLimitMegabytes = megabytes);
        change();
    });
    connect(m_positions, &QComboBox::activated, this, &OutputPanel::choosePositions);
    connect(m_positions->lineEdit(), &QLineEdit::editingFinished, this, &OutputPanel::choosePositions);
    connect(&workspace.session, &Session::closing, this, [this] {
        record(false);
        m_recorded->clear();
    });
    connect(&watcher, &Watcher::reported, this, &OutputPanel::showStatus);
    connect(&watcher, &Watcher::refused, this, [this] { m_wasRefused = true; });
    m_spray->setEnabled(false);
    connect(&watcher, &Watcher::started, this, [this] { m_spray->setEnabled(true); });
}

void OutputPanel::change()
{
    m_record->setChecked(!m_outputs.project.empty());
    m_video->setChecked(!m_outputs.video.empty());
    m_spray->setChecked(m_outputs.spray.isOn());
    Q_EMIT changed();
}

void OutputPanel::record(bool on)
{
    const bool possible = on && needProject(m_workspace.session, m_workspace.runner, "live");
    m_outputs.project = possible ? m_workspace.session.file() : "";
    change();
}

void OutputPanel::saveVideo(bool on)
{
    m_outputs.video.clear();
    if (on) {
        QFileDialog dialog(this, tr("Save the annotated video"), m_settings.value("live/videos").toString(),
                           tr("Videos (*.mp4 *.mkv)"));
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setOption(QFileDialog::DontConfirmOverwrite);
        dialog.setDefaultSuffix("mp4");
        dialog.selectFile(QDateTime::currentDateTime().toString("yyyy-MM-dd_HH-mm-ss") + ".mp4");
        if (dialog.exec() == QDialog::Accepted) {
            m_outputs.video = toPath(dialog.selectedFiles().value(0));
            m_settings.setValue("live/videos", toText(m_outputs.video.parent_path()));
            m_saved->setText(toText(m_outputs.video.filename()));
        }
    }
    change();
}

void OutputPanel::choosePositions()
{
    const QString address = m_positions->currentText().trimmed();
    if (std::exchange(m_outputs.positions, toPath(address)) == m_outputs.positions)
        return;
    m_settings.setValue("live/positions", address);
    m_fix->clear();
    change();
}

void OutputPanel::spray(bool on)
{
    m_outputs.spray = {};
    m_spray->setChecked(false);
    if (on) {
        SprayDialog dialog(rememberedSpraySettings(), m_watcher.classes(), this);
        // The watch may have ended meanwhile.
        if (dialog.exec() == QDialog::Accepted && m_spray->isEnabled())
            m_outputs.spray = dialog.settings();
    }
    change();
}

void OutputPanel::stopSpraying()
{
    spray(false);
}

void OutputPanel::endWatch()
{
    m_spray->setEnabled(false);
    m_fix->clear();
    m_outputs.video.clear();
    stopSpraying();
}

void OutputPanel::showRecording(const RecordingStatus& recording)
{
    QString text = tr("Kept: %L1. Frames: %L2. Disk: %L3 MB.")
                       .arg(recording.detections)
                       .arg(recording.frames)
                       .arg(static_cast<double>(recording.bytes) / 1e6, 0, 'f', 1);
    if (recording.missed > 0)
        text += ' ' + tr("Missed while the disk was behind: %L1.").arg(recording.missed);
    m_recorded->setText(text);
    if (!recording.stopped.empty() && !m_outputs.project.empty()) {
        record(false);
        Q_EMIT m_workspace.session.failed(tr("Recording has stopped: %1.").arg(toQt(recording.stopped)));
    }
}

void OutputPanel::showStatus(const WatchStatus& status)
{
    if (status.recording)
        showRecording(*status.recording);
    if (status.position)
        m_fix->setText(fixText(*status.position));
    if (status.spray)
        m_sprayed->setText(sprayText(*status.spray));
    if (status.video) {
        m_saved->setText(tr("Frames saved: %L1. Left out: %L2.").arg(status.video->frames).arg(status.video->missed));
        if (!status.video->stopped.empty() && !m_outputs.video.empty()) {
            saveVideo(false);
            Q_EMIT m_workspace.session.failed(tr("Saving the video has stopped: %1").arg(toQt(status.video->stopped)));
        }
    }
    if (std::exchange(m_wasRefused, false)) {
        m_outputs.project = status.recording ? m_outputs.project : "";
        m_outputs.video = status.video ? m_outputs.video : "";
        m_outputs.spray = status.spray ? m_outputs.spray : SpraySettings();
        change();
    }
}

} // namespace weedscope::ui
