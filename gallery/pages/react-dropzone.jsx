import { createRoot } from 'react-dom/client';
import { useDropzone } from 'react-dropzone';

import { main, report } from '../page.js';

function Zone({ name, text, withInput }) {
  const { acceptedFiles, getRootProps, getInputProps } = useDropzone({
    noClick: true,
    noKeyboard: true,
    onDrop: async ([file]) => report(name, `${file.name}: ${(await file.text()).trim()}`),
  });
  return (
    <section className="field">
      <div {...getRootProps({ style: { padding: 32, border: '2px dashed #aaa' } })}>
        {withInput && <input {...getInputProps()} />}
        <p>{text}</p>
      </div>
      {acceptedFiles.map((file) => (
        <p key={file.name}>{file.name}</p>
      ))}
    </section>
  );
}

createRoot(main).render(
  <>
    <Zone name="file" text="Drop files here" withInput />
    <Zone name="receipt" text="Drop receipts here" />
  </>,
);
