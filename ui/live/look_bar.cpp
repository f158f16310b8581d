#include "ui/live/look_bar.h"

#include "engine/core/error.h"
#include "ui/finder/look_chooser.h"
#include "ui/plots/drawing.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>

namespace weedscope::ui {

using Files = WatchRequest::Files;

LookBar::LookBar(QSettings& settings)
    : m_settings(settings)
    , m_look(new LookChooser(LookChooser::Subject::Frames))
    , m_threshold(new QSpinBox)
    , m_files(new QComboBox)
    , m_every(new QSpinBox)
{
    try {
        m_look->choose(settings.value("live/tile").toInt(),
                       settings.value("live/finder", "plants").toString().toStdString());
    } catch (const Error&) {
        m_look->choose(0, "plants");
    }
    m_threshold->setRange(0, 100);
    m_threshold->setValue(settings.value("live/threshold", 100 * defaultUnsureBelow).toInt());
    m_threshold->setSingleStep(5);
    m_threshold->setSuffix(tr("%"));
    m_files->setObjectName("liveFiles");
    m_files->addItems({tr("Play once"), tr("Repeat"), tr("Analyse whole")});
    m_files->setToolTip(tr("A video plays at its own rate, as a camera would. An analysis goes as fast as the machine "
                           "does, and drops no frame."));
    m_every->setAccessibleName(tr("Analyse every Nth frame"));
    m_every->setRange(1, mostFramesPassedOver);
    m_every->setPrefix(tr("1 frame in "));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 0, 0, 0);
    layout->addWidget(m_look);
    for (const auto& [text, widget] :
         {std::pair<QString, QWidget*>(tr("Unsure &below"), m_threshold), {tr("V&ideos"), m_files}}) {
        auto* label = new QLabel(text);
        label->setBuddy(widget);
        layout->addSpacing(10);
        layout->addWidget(label);
        layout->addWidget(widget);
    }
    layout->addWidget(m_every);
    m_every->hide();

    connect(this, &LookBar::changed, this, &LookBar::remember);
    connect(this, &LookBar::tuned, this, &LookBar::remember);
    connect(m_look, &LookChooser::chosen, this, &LookBar::changed);
    connect(m_look, &LookChooser::tuned, this, &LookBar::tuned);
    connect(m_files, &QComboBox::currentIndexChanged, this, [this](int files) {
        m_every->setVisible(static_cast<Files>(files) == Files::Analyse);
        Q_EMIT changed();
    });
    for (QSpinBox* box : {m_threshold, m_every}) {
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, &LookBar::changed);
    }
}

void LookBar::applyTo(WatchRequest& request) const
{
    request.choice.tileSide = m_look->tileSide();
    request.choice.finder = m_look->finder();
    request.unsureBelow = m_threshold->value() / 100.0;
    request.files = m_files->isEnabled() ? static_cast<Files>(m_files->currentIndex()) : Files::Play;
    request.every = m_every->value();
}

void LookBar::setFrame(const WatchedFrame& frame)
{
    m_look->setFrame(frame.decoded, frame.size);
}

void LookBar::setHasFiles(bool hasFiles)
{
    m_files->setEnabled(hasFiles);
    m_every->setEnabled(hasFiles);
}

void LookBar::remember()
{
    const std::string finder = m_look->finder();
    m_settings.setValue("live/tile", m_look->tileSide());
    m_settings.setValue("live/finder", toQt(finder.empty() ? finder : shortFinderText(parseFinder(finder))));
    m_settings.setValue("live/threshold", m_threshold->value());
}

} // namespace weedscope::ui
