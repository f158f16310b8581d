#include "ui/finder/finder_dialog.h"

#include "engine/finder/finder.h"
#include "ui/finder/finder_form.h"
#include "ui/finder/mask_view.h"
#include "ui/session/lane.h"
#include "ui/session/paths.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace weedscope::ui {

FinderDialog::FinderDialog(const FinderSettings& settings, QWidget* parent)
    : QDialog(parent)
    , m_form(new FinderForm(settings))
    , m_view(new MaskView)
    , m_buttons(
          new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults))
{
    setWindowTitle(tr("Tune the finder"));
    auto* showing = new QComboBox;
    showing->addItems({tr("The mask over the picture"), tr("The mask alone"), tr("The picture alone")});
    connect(showing, &QComboBox::currentIndexChanged, this,
            [this](int row) { m_view->setShowing(static_cast<MaskView::Showing>(row)); });
    auto* option = new QLineEdit;
    option->setObjectName("option");
    option->setReadOnly(true);
    const auto showSettings = [this, option] {
        m_view->setSettings(m_form->settings());
        option->setText("--find " + QString::fromStdString(shortFinderText(m_form->settings())));
        Q_EMIT settingsChanged(m_form->settings());
    };
    connect(m_form, &FinderForm::changed, this, showSettings);
    showSettings();

    connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, this, [this, settings] { m_form->setSettings(settings); });
    connect(m_buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this,
            [this] { m_form->setSettings(parseFinder(m_form->settings().preset)); });

    auto* columns = new QHBoxLayout;
    columns->addWidget(m_view, 1);
    columns->addWidget(m_form);
    auto* below = new QFormLayout;
    below->addRow(tr("&Show"), showing);
    below->addRow(tr("On the comman&d line"), option);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(columns, 1);
    layout->addLayout(below);
    layout->addWidget(m_buttons);
    m_buttons->button(QDialogButtonBox::Ok)->setDefault(true);
    resize(1140, 640);
}

FinderSettings FinderDialog::settings() const
{
    return m_form->settings();
}

void FinderDialog::setPicture(std::shared_ptr<const Image> picture, Size full)
{
    m_view->setPicture(std::move(picture), full);
}

void FinderDialog::usePhotos(const std::filesystem::path& first)
{
    auto* lane = new Lane;
    lane->setParent(this);
    connect(lane, &Lane::failed, m_view, &MaskView::setNote);
    const auto load = [this, lane](const std::filesystem::path& file) {
        m_view->setNote(tr("Reading %1…").arg(toText(file.filename())));
        lane->supersede([this, file, wanted = settings()](const Progress& /*progress*/) {
            Photo photo = decodePhoto(file, [&](Size full) { return sizeToSearch(full, wanted); });
            return [this, full = photo.facts.size, picture = std::make_shared<const Image>(std::move(photo.image))] {
                setPicture(picture, full);
            };
        });
    };
    connect(m_buttons->addButton(tr("Another &photo…"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this, load, folder = toText(first.parent_path())] {
                if (const QString file = QFileDialog::getOpenFileName(this, tr("Choose a photo"), folder);
                    !file.isEmpty())
                    load(toPath(file));
            });
    if (!first.empty())
        load(first);
}

} // namespace weedscope::ui
