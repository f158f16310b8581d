#include "ui/finder/look_chooser.h"

#include "engine/imaging/tiles.h"
#include "ui/finder/finder_dialog.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace weedscope::ui {
namespace {

enum Way : std::uint8_t { Whole, Tiles };

} // namespace

LookChooser::LookChooser(Subject subject)
    : m_subject(subject)
    , m_ways(new QComboBox)
    , m_tileSide(new QSpinBox)
    , m_tune(new QPushButton(tr("Tune…")))
{
    m_ways->setObjectName(subject == Subject::Photos ? "ways" : "liveWays");
    m_ways->addItems({tr("Whole"), tr("Tiles")});
    m_ways->addItem(tr("Find plants"), "plants");
    m_ways->addItem(tr("Find signs"), "signs");
    m_ways->setToolTip(tr("Name each photo as a whole; or each of its tiles, as a drone frame needs; or each green "
                          "plant, or red or blue sign, that is found in it"));
    for (const std::string& name : finderPresets())
        m_settings[name] = parseFinder(name);
    m_tileSide->setAccessibleName(tr("Tile size"));
    m_tileSide->setRange(smallestTile, largestTile);
    m_tileSide->setSingleStep(smallestTile);
    m_tileSide->setValue(usualTile);
    m_tileSide->setSuffix(tr(" px"));
    m_tune->setObjectName(subject == Subject::Photos ? "tuneFinder" : "liveTune");
    m_tune->setToolTip(subject == Subject::Photos
                           ? tr("Change the finder's thresholds while looking at the mask of the selected photo")
                           : tr("Change the finder's thresholds while looking at the mask of the first feed in view"));
    m_tileSide->setKeyboardTracking(subject == Subject::Photos);
    connect(m_tileSide, &QSpinBox::valueChanged, this, &LookChooser::chosen);
    connect(m_ways, &QComboBox::currentIndexChanged, this, &LookChooser::showChoice);
    connect(m_tune, &QPushButton::clicked, this, &LookChooser::tune);

    auto* label = new QLabel(tr("&Look"));
    label->setBuddy(m_ways);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{label, m_ways, m_tileSide, m_tune})
        layout->addWidget(part);
    // The two take turns, and the toolbar is not to shift.
    for (QWidget* part : std::initializer_list<QWidget*>{m_tileSide, m_tune})
        part->setFixedWidth(std::max(m_tileSide->sizeHint().width(), m_tune->sizeHint().width()));
    showChoice();
}

int LookChooser::tileSide() const
{
    return m_ways->currentIndex() == Tiles ? lastTileSide() : 0;
}

int LookChooser::lastTileSide() const
{
    return m_tileSide->value();
}

std::string LookChooser::preset() const
{
    return m_ways->currentData().toString().toStdString();
}

std::string LookChooser::finder() const
{
    return preset().empty() ? "" : finderText(m_settings.at(preset()));
}

void LookChooser::choose(int tileSide, const std::string& finder)
{
    if (tileSide > 0)
        m_tileSide->setValue(tileSide);
    if (finder.empty()) {
        m_ways->setCurrentIndex(tileSide > 0 ? Tiles : Whole);
        return;
    }
    const FinderSettings settings = parseFinder(finder);
    m_settings[settings.preset] = settings;
    m_ways->setCurrentIndex(m_ways->findData(QString::fromStdString(settings.preset)));
}

void LookChooser::showChoice()
{
    m_tileSide->setEnabled(m_ways->currentIndex() == Tiles);
    m_tileSide->setVisible(preset().empty());
    m_tune->setVisible(!preset().empty());
    if (m_dialog)
        m_dialog->accept();
    Q_EMIT chosen();
}

void LookChooser::setFrame(std::shared_ptr<const Image> picture, Size full)
{
    m_frame = std::move(picture);
    m_frameSize = full;
    if (m_dialog && m_frame)
        m_dialog->setPicture(m_frame, full);
}

void LookChooser::tune()
{
    if (m_dialog) {
        m_dialog->activateWindow();
        return;
    }
    m_dialog = new FinderDialog(m_settings.at(preset()), this);
    m_dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(m_dialog, &FinderDialog::settingsChanged, this, [this, name = preset()](const FinderSettings& settings) {
        m_settings.at(name) = settings;
        Q_EMIT tuned();
    });
    if (m_subject == Subject::Frames) {
        setFrame(m_frame, m_frameSize);
        m_dialog->show();
    } else {
        m_dialog->usePhotos(sample());
        m_dialog->exec();
    }
}

} // namespace weedscope::ui
