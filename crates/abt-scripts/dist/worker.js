(() => {
"use strict";var script=(()=>{function b(e,t){return new Proxy(e,{apply:(o,r,s)=>t(a=>Reflect.apply(o,r,a),s,r)})}function l(e,t,o){typeof e?.[t]=="function"&&(e[t]=b(e[t],o))}function y(e,t,o,r){let s=Object.getOwnPropertyDescriptor(
e,t)?.[o];s&&Object.defineProperty(e,t,{[o]:b(s,r)})}function f(e,t){let o=Reflect.get(globalThis,e);if(!o)return;let r=new Proxy(o,{construct(s,a,A){let m=Reflect.construct(s,a,A);return t(m,a),m}});
Reflect.set(globalThis,e,r),o.prototype.constructor=r}var{addEventListener:R}=EventTarget.prototype;function i(e,t,o){for(let r of t.split(" "))R.call(e,r,o,{capture:!0,passive:!0})}var h=`setTimeout setInterval requestAnimationFrame fetch createImageBitmap webkitRequestFileSystem
  webkitRequestFileSystemSync AbortSignal.timeout Atomics.waitAsync WebAssembly.compile WebAssembly.compileStreaming
  WebAssembly.instantiate WebAssembly.instantiateStreaming`,E=`AudioDecoder AudioEncoder BroadcastChannel CompressionStream DecompressionStream FileReader FontFace
  ImageDecoder MediaSource MessageChannel Notification OffscreenCanvas PerformanceObserver Request Response VideoDecoder
  VideoEncoder WebSocket WebSocketStream WebTransport Worker XMLHttpRequest`,T="caches crypto fonts indexedDB navigator scheduler",W="arrayBuffer bytes stream text",d=4,n=globalThis,v=n.abtWorker;delete n.
abtWorker;var O=n.setTimeout.bind(n),S=performance.now.bind(performance),g=new Set;function c(e){g.has(e)||v(e),g.add(e)}function u(e,t){return c("busy"),e(t)}function w({ports:e}){e.length&&c("busy")}
function p(e){return e.split(/\s+/)}for(let e of p(h)){let[t,o]=e.split(".");l(o?n[t]:n,o??t,u)}for(let e of p(W))l(Blob.prototype,e,u);for(let e of p(T))y(n.WorkerGlobalScope.prototype,e,"get",u);for(let e of p(
E))f(e,()=>c("busy"));f("EventSource",()=>c("listening"));i(n,"message",w);i(n,"connect",({ports:e})=>i(e[0],"message",w));async function x(){for(let e=-1/0;S()-e>5*d;)e=S(),await new Promise(t=>O(t,d))}
Object.defineProperty(n,Symbol.for("abt.catchUp"),{value:x});c("idle");})();
return script; })()
